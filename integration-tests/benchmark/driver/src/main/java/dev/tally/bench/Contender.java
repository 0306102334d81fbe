package dev.tally.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.bench.contender.Message;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A contender's JVM. All of them get the same flags, but for the heap. */
final class Contender implements AutoCloseable {
  private static final List<String> OPENED =
      List.of(
          "java.lang",
          "java.net",
          "java.io",
          "java.nio",
          "java.text",
          "java.time",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "sun.nio.ch");
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  final String label;
  private final Set<String> done = new HashSet<>();
  private final Path log;
  private final Process process;
  private final BufferedWriter commands;
  private final BufferedReader answers;

  Contender(BenchServers rig, String label, Path built, String main, int heapMegabytes)
      throws IOException {
    this.label = label;
    log = rig.logs.resolve(fileName() + ".log");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-Xms" + heapMegabytes + "m");
    command.add("-Xmx" + heapMegabytes + "m");
    command.addAll(
        List.of(
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:+UseTransparentHugePages",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+DebugNonSafepoints",
            "-Djava.net.preferIPv4Stack=true"));
    if (rig.options.jvm.stream().noneMatch(flag -> flag.matches("-XX:\\+Use.*GC"))) {
      command.add("-XX:+UseParallelGC");
    }
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(rig.work.resolve(fileName())));
    OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.addAll(rig.options.jvm);
    command.addAll(
        List.of(
            "-cp",
            built.resolve("classes")
                + File.pathSeparator
                + Files.readString(built.resolve("classpath")),
            main));
    process =
        new ProcessBuilder(command)
            .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
    commands = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  /** The build folder of one of a checkout's benchmark modules. */
  static Path built(Path checkout, String module) {
    return checkout.resolve(Path.of("integration-tests", "benchmark", module, "target"));
  }

  /** True the first time that this JVM is about to do some kind of work. */
  boolean isNewTo(String work) {
    return done.add(work);
  }

  String fileName() {
    return label.toLowerCase(Locale.ROOT).replaceAll("\\W+", "-");
  }

  ProcessHandle process() {
    return process.toHandle();
  }

  Message ask(String command) throws IOException {
    return ask(Message.named(command));
  }

  /** A JVM that does not answer in time is killed. */
  Message ask(Message command) throws IOException {
    CompletableFuture<Process> answered = new CompletableFuture<>();
    var unused =
        answered
            .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
            .exceptionally(late -> process.destroyForcibly());
    try {
      commands.write(command.toLine() + "\n");
      commands.flush();
      return answer();
    } finally {
      answered.complete(process);
    }
  }

  private Message answer() throws IOException {
    String printed = "";
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (Message.isLine(line)) {
        Message answer = Message.ofLine(line);
        if (answer.name().equals(Message.FAILED)) {
          throw new IllegalStateException(label + ": " + answer.text("why") + ". See " + log + ".");
        }
        return answer;
      }
      printed = line + " ";
    }
    throw new IllegalStateException(
        label + " ended or stopped answering. " + printed + "See " + log + ".");
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
