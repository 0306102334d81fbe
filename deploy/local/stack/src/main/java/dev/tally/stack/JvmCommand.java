package dev.tally.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The command line of a Java server, on the JDK that runs this process. */
final class JvmCommand {
  /** Gives up some peak speed for far less compiling, which new servers do on shared cores. */
  private static final List<String> LESS_INLINING =
      List.of("-XX:InlineSmallCode=800", "-XX:FreqInlineSize=100", "-XX:MaxInlineLevel=8");

  private JvmCommand() {}

  static List<String> command(Path folder, Path log, List<String> options, Path jar, String... args)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:+ExitOnOutOfMemoryError");
    command.add("-Djava.net.preferIPv4Stack=true");
    // Servers unpack native libraries here, and a killed one never removes them.
    command.add("-Djava.io.tmpdir=" + FolderWrites.emptyFolder(folder.resolve("tmp")));
    FolderWrites.writeTemplate(folder.resolve("server-logging.xml"), Map.of());
    command.add("-Dlogback.configurationFile=server-logging.xml");
    // Relative, because logback reads a path as a pattern.
    command.add("-Dtally.log.file=" + folder.relativize(log));
    if (Runtime.version().feature() >= 24) {
      command.add("--sun-misc-unsafe-memory-access=allow");
    }
    command.addAll(LESS_INLINING);
    command.addAll(options);
    command.add("-jar");
    command.add(jar.toString());
    command.addAll(List.of(args));
    return command;
  }
}
