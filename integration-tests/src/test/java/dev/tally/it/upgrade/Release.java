package dev.tally.it.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.it.Launcher;
import dev.tally.stack.FolderWrites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A line of {@code formats/releases.txt}. */
record Release(String commit, String format) {
  private static final Path FORMATS =
      Launcher.CHECKOUT.resolve("integration-tests/src/test/resources/formats");
  private static final Path BUILDS = Launcher.CHECKOUT.resolve("integration-tests/target/releases");

  static List<Release> all() throws IOException {
    return Files.readAllLines(FORMATS.resolve("releases.txt")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(line -> line.strip().split(" +", 2))
        .map(words -> new Release(words[0], words[1]))
        .toList();
  }

  Sample sample() {
    return new Sample(FORMATS.resolve(format).resolve(commit));
  }

  /** The release's checkout, built: the clone that a property names, or else one from history. */
  Path build() throws IOException, InterruptedException {
    Files.createDirectories(BUILDS);
    String clone = System.getProperty("tally.release." + commit);
    Path checkout = clone == null ? exported() : Launcher.CHECKOUT.resolve(clone);
    if (clone != null) {
      assertThat(run(checkout, "git", "rev-parse", "HEAD"))
          .as("%s's commit", clone)
          .startsWith(commit);
    }
    // The launcher builds what is not built yet.
    run(checkout, checkout.resolve("tally").toString(), "--version");
    return checkout;
  }

  private Path exported() throws IOException, InterruptedException {
    Path checkout = BUILDS.resolve(commit);
    if (!Files.exists(checkout)) {
      Path archive = BUILDS.resolve(commit + ".tar");
      assertThat(run(Launcher.CHECKOUT, "git", "rev-list", "--ignore-missing", "-1", commit, "--"))
          .as("The release in this clone's history. A shallow one needs `git fetch --unshallow`")
          .startsWith(commit);
      run(Launcher.CHECKOUT, "git", "archive", "--output", archive.toString(), commit);
      Path draft = BUILDS.resolve(commit + ".new");
      FolderWrites.delete(draft);
      run(Files.createDirectory(draft), "tar", "-xf", archive.toString());
      Files.delete(archive);
      Files.move(draft, checkout);
    }
    return checkout;
  }

  /** Returns what the command printed, and fails if the command does. */
  private String run(Path folder, String... command) throws IOException, InterruptedException {
    Path log = BUILDS.resolve(commit + ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.start();
    try {
      assertThat(process.waitFor(30, TimeUnit.MINUTES)).as("%s ended", List.of(command)).isTrue();
      String output = Files.readString(log);
      assertThat(process.exitValue()).as("%s printed:%n%s", List.of(command), output).isZero();
      return output;
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  @Override
  public String toString() {
    return commit;
  }
}
