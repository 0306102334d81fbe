package dev.tally.bench;

import static java.util.stream.Collectors.joining;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Samples the CPU of a JVM that this run started, with async-profiler. */
final class Profile {
  private final Path library;
  private final ProcessHandle jvm;
  private final Path file;

  /** Begins. The stacks go to the file, collapsed, as flame graph tools read them. */
  Profile(BenchServers rig, ProcessHandle jvm, Path file) throws IOException {
    this.jvm = jvm;
    this.file = file;
    library = rig.work.resolve("libasyncProfiler.so");
    if (!Files.exists(library)) {
      String platform = System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64";
      try (InputStream packed =
          Profile.class.getResourceAsStream("/linux-" + platform + "/libasyncProfiler.so")) {
        Files.copy(packed, library);
      }
    }
    // This timer needs no right to the kernel's performance counters.
    command("start,event=itimer,interval=4ms,threads");
  }

  /** Ends, and gives the hottest places. The JVM's own code is in packages with this prefix. */
  String end(String ownPrefix) throws IOException {
    command("stop,collapsed,dot,file=" + file);
    Map<String, Long> threads = new HashMap<>();
    Map<String, Long> tops = new HashMap<>();
    Map<String, Long> owns = new HashMap<>();
    for (String line : Files.readAllLines(file)) {
      int space = line.lastIndexOf(' ');
      long samples = Long.parseLong(line.substring(space + 1));
      List<String> stack = List.of(line.substring(0, space).split(";", -1));
      String thread = stack.get(0).replaceAll("^\\[| ?tid=\\d+]$|\\d+", "");
      threads.merge(thread.substring(0, Math.min(70, thread.length())), samples, Long::sum);
      tops.merge(stack.get(stack.size() - 1), samples, Long::sum);
      String own =
          stack.stream()
              .filter(frame -> frame.startsWith(ownPrefix) && !frame.contains("$$Lambda"))
              .reduce("(none)", (outer, inner) -> inner);
      owns.merge(own, samples, Long::sum);
    }
    return file
        + "\n"
        + hottest("Threads", threads, 8)
        + hottest("Top frames", tops, 15)
        + hottest("Nearest frames of " + ownPrefix, owns, 15);
  }

  private void command(String text) throws IOException {
    try {
      VirtualMachine attached = VirtualMachine.attach(String.valueOf(jvm.pid()));
      try {
        attached.loadAgentPath(library.toString(), text);
      } finally {
        attached.detach();
      }
    } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
      throw new IOException("Cannot profile into " + file + ": " + e.getMessage(), e);
    }
  }

  private static String hottest(String title, Map<String, Long> samples, int limit) {
    long all = samples.values().stream().mapToLong(Long::longValue).sum();
    return title
        + ", of "
        + all
        + " samples\n"
        + samples.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .limit(limit)
            .map(place -> "%6.1f%%  %s\n".formatted(100.0 * place.getValue() / all, place.getKey()))
            .collect(joining());
  }
}
