package dev.tally.stack;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.stream.Stream;

/** Everything that a local stack keeps. */
public record DataFolder(Path path) {
  private static final String FORMAT = "1";
  private static final String FORMAT_FILE = "tally-format";
  private static final String LOCK_FILE = "tally.lock";

  /** What a folder may hold before it is stamped: a new volume's, or an interrupted start's. */
  private static final Set<String> AS_GOOD_AS_EMPTY =
      Set.of("lost+found", LOCK_FILE, FORMAT_FILE, FORMAT_FILE + ".new");

  public DataFolder {
    path = path.toAbsolutePath().normalize();
  }

  public Path logs() {
    return path.resolve("logs");
  }

  public Path endpoints() {
    return path.resolve("endpoints.json");
  }

  /** The settings in force while the stack runs: the user's, with the local servers' addresses. */
  public Path settings() {
    return path.resolve("effective-settings.yaml");
  }

  public FlinkFolder flink() {
    return new FlinkFolder(path.resolve("flink"));
  }

  /** Creates the folder if need be, and holds it until the result is closed or the process ends. */
  public FileChannel claim() throws IOException {
    requireOursOrEmpty();
    if (!Files.exists(path)) {
      Files.createDirectories(path);
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }
    FileChannel lock = openLock();
    try {
      if (!tryLock(lock)) {
        throw new StackException(
            path + " is in use by another `tally up`; stop that one or pass another --data.");
      }
      stampOrCheckFormat();
      // A killed `up` could not remove it.
      Files.deleteIfExists(endpoints());
      return lock;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Whether another process holds the folder. */
  public boolean isClaimed() throws IOException {
    if (!Files.exists(path.resolve(LOCK_FILE))) {
      return false;
    }
    try (FileChannel lock = openLock()) {
      return !tryLock(lock);
    }
  }

  private FileChannel openLock() throws IOException {
    return FileChannel.open(
        path.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  private static boolean tryLock(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  /** The stack empties some subfolders at each start, so it must not settle among other files. */
  private void requireOursOrEmpty() throws IOException {
    if (!Files.exists(path) || Files.exists(path.resolve(FORMAT_FILE))) {
      return;
    }
    if (!Files.isDirectory(path)) {
      throw new StackException(path + " is a file; pass a folder as --data.");
    }
    try (Stream<Path> entries = Files.list(path)) {
      if (!entries.allMatch(entry -> AS_GOOD_AS_EMPTY.contains(entry.getFileName().toString()))) {
        throw new StackException(
            path + " holds files that are not Tally's; pass an empty or new folder as --data.");
      }
    }
  }

  private void stampOrCheckFormat() throws IOException {
    Path stamp = path.resolve(FORMAT_FILE);
    if (!Files.exists(stamp)) {
      FolderWrites.write(stamp, FORMAT + "\n");
    }
    String found = Files.readString(stamp).strip();
    if (!found.equals(FORMAT)) {
      throw new StackException(
          "%s has format %s, and this Tally reads format %s; use the release that wrote it."
              .formatted(path, found, FORMAT));
    }
  }
}
