package dev.tally.it;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The addresses on which some processes listen for TCP, read from Linux's /proc. */
final class ListeningSockets {
  private static final String LISTEN = "0A";

  private ListeningSockets() {}

  static List<InetAddress> of(List<ProcessHandle> processes) throws IOException {
    Set<String> open = new HashSet<>();
    for (ProcessHandle process : processes) {
      try (var descriptors = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
        for (Path descriptor : descriptors.toList()) {
          try {
            open.add(Files.readSymbolicLink(descriptor).toString());
          } catch (NoSuchFileException closedMeanwhile) {
            // Then it is not listening.
          }
        }
      }
    }
    List<InetAddress> addresses = new ArrayList<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] columns = line.strip().split("\\s+", -1);
        if (columns[3].equals(LISTEN) && open.contains("socket:[" + columns[9] + "]")) {
          addresses.add(parse(columns[1].substring(0, columns[1].indexOf(':'))));
        }
      }
    }
    return addresses;
  }

  private static InetAddress parse(String words) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(words.length() / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < words.length(); at += 8) {
      bytes.putInt(Integer.parseUnsignedInt(words, at, at + 8, 16));
    }
    return InetAddress.getByAddress(bytes.array());
  }
}
