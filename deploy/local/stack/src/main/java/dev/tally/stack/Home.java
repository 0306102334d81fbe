package dev.tally.stack;

import java.nio.file.Files;
import java.nio.file.Path;

/** The installed product: {@code lib/} with a folder for each program. It can be moved freely. */
public record Home(Path root) {
  /** The folder that the launcher names in the system property {@code tally.home}. */
  public static Home current() {
    String root = System.getProperty("tally.home");
    if (root == null) {
      throw new StackException("Start Tally with its `tally` script, which sets tally.home.");
    }
    return new Home(Path.of(root).toAbsolutePath().normalize());
  }

  /** A file or folder under {@code lib/}, which must be there. */
  public Path lib(String name) {
    Path path = root.resolve("lib").resolve(name);
    if (!Files.exists(path)) {
      throw new StackException(path + " is missing; build or unpack Tally again.");
    }
    return path;
  }
}
