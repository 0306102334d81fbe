package dev.tally.server.flink;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toSet;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * All restorable state: {@code <job id>/chk-<n>} and {@code <job id>/shared} for each submission,
 * and {@code savepoints/}.
 *
 * <p>A snapshot is complete exactly when its {@code _metadata} exists, since Flink renames that
 * file into place last and deletes it first. A restored job numbers on from the snapshot it
 * restored, so the highest number is the newest whatever the clock did.
 */
record CheckpointFolder(Path root) {
  private static final String METADATA = "_metadata";
  private static final int METADATA_MAGIC = 0x4960672d;
  private static final Pattern STATE_FILE_NAME =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  record Snapshot(Path folder, long id, boolean isSavepoint) {}

  /** What earlier submissions left that the snapshot being restored does not need. */
  record Leftovers(List<Path> deepestFirst) {
    void delete() throws IOException {
      for (Path path : deepestFirst) {
        try {
          Files.deleteIfExists(path);
        } catch (DirectoryNotEmptyException stillNeeded) {
          // It holds files of the restored snapshot, and goes at a later start.
        }
      }
    }
  }

  Path savepoints() {
    return root.resolve("savepoints");
  }

  /** Fails on a damaged snapshot: falling back to an older one could count events twice. */
  Optional<Snapshot> newest() throws IOException {
    List<Snapshot> complete = new ArrayList<>();
    for (Path parent : subfolders(root)) {
      for (Path folder : subfolders(parent)) {
        Path metadata = folder.resolve(METADATA);
        if (Files.exists(metadata)) {
          complete.add(new Snapshot(folder, readId(metadata), parent.equals(savepoints())));
        }
      }
    }
    return complete.stream().max(Comparator.comparingLong(Snapshot::id));
  }

  /**
   * Lists the leftovers, and must run while no job does. A killed job leaves older checkpoints and
   * files that it had uploaded for unfinished ones, and Flink never looks at those again. State
   * files have random names, so one is needed only if its name occurs in the metadata.
   */
  Leftovers leftovers(Optional<Snapshot> restored) throws IOException {
    Set<String> needed = restored.isPresent() ? namesIn(restored.get()) : Set.of();
    List<Path> unneeded = new ArrayList<>();
    for (Path submission : subfolders(root)) {
      if (submission.getFileName().toString().matches("[0-9a-f]{32}")) {
        try (Stream<Path> paths = Files.walk(submission)) {
          paths
              .filter(path -> !needed.contains(path.getFileName().toString()))
              .filter(path -> restored.isEmpty() || !path.startsWith(restored.get().folder()))
              .forEach(unneeded::add);
        }
      }
    }
    // A snapshot stops being complete before it loses any of its files.
    unneeded.sort(
        Comparator.comparing((Path path) -> !path.endsWith(METADATA))
            .thenComparing(Comparator.reverseOrder()));
    return new Leftovers(unneeded);
  }

  /** Renames the folder in one step, so that the next submission starts without state. */
  void moveAside(String suffix) throws IOException {
    if (Files.exists(root)) {
      Path aside = root.resolveSibling(root.getFileName() + suffix);
      Files.move(root, aside, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private static Set<String> namesIn(Snapshot snapshot) throws IOException {
    String metadata = Files.readString(snapshot.folder().resolve(METADATA), ISO_8859_1);
    return STATE_FILE_NAME.matcher(metadata).results().map(MatchResult::group).collect(toSet());
  }

  private static long readId(Path metadata) throws IOException {
    String damaged = metadata + " is damaged";
    try (DataInputStream in = new DataInputStream(Files.newInputStream(metadata))) {
      if (in.readInt() != METADATA_MAGIC) {
        throw new IOException(damaged);
      }
      in.readInt(); // the format's version; every one puts the id next
      return in.readLong();
    } catch (EOFException e) {
      throw new IOException(damaged, e);
    }
  }

  private static List<Path> subfolders(Path folder) throws IOException {
    List<Path> found = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, Files::isDirectory)) {
      entries.forEach(found::add);
      return found;
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
