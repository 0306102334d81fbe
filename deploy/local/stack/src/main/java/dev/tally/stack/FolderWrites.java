package dev.tally.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The ways in which the stack writes to its data folder. */
public final class FolderWrites {
  private FolderWrites() {}

  /** Replaces a file in one step, readable by its owner alone. A crash leaves old or new. */
  public static Path write(Path file, String text) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.createDirectories(file.toAbsolutePath().getParent());
    Files.deleteIfExists(draft);
    Files.createFile(
        draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(draft, text);
    try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
    return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Writes the resource that has the file's name, with each {@code @name@} filled in. */
  static Path writeTemplate(Path file, Map<String, ?> values) throws IOException {
    try (InputStream in = FolderWrites.class.getResourceAsStream(file.getFileName().toString())) {
      String text = new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
      for (Map.Entry<String, ?> value : values.entrySet()) {
        text = text.replace("@" + value.getKey() + "@", value.getValue().toString());
      }
      return write(file, text);
    }
  }

  /** Deletes a folder and all it holds, if it exists. Links are not followed. */
  public static void delete(Path folder) throws IOException {
    if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  static Path emptyFolder(Path folder) throws IOException {
    delete(folder);
    return Files.createDirectories(folder);
  }
}
