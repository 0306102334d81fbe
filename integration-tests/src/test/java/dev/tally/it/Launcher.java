package dev.tally.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The checkout's {@code tally} script, run on the JDK of the tests from another folder. */
public final class Launcher {
  public static final Path CHECKOUT = Path.of(System.getProperty("tally.checkout"));

  public record Result(int status, String out, String err) {}

  private Launcher() {}

  public static Result run(String... words) throws IOException, InterruptedException {
    return run(Map.of(), words);
  }

  public static Result run(Map<String, String> environment, String... words)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile("tally", ".out");
    Path err = Files.createTempFile("tally", ".err");
    ProcessBuilder command = command(CHECKOUT, List.of(words));
    // The JVM would announce it on standard error.
    command.environment().remove("JAVA_TOOL_OPTIONS");
    command.environment().putAll(environment);
    Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(4, TimeUnit.MINUTES)).as("tally %s ended", words[0]).isTrue();
      return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }

  static ProcessBuilder command(Path checkout, List<String> words) {
    List<String> command = new ArrayList<>(List.of(checkout.resolve("tally").toString()));
    command.addAll(words);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(CHECKOUT.resolve("integration-tests/target").toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("TALLY_"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }
}
