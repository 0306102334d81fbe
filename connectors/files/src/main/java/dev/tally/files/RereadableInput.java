package dev.tally.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Bytes that can be read more than once. A pipe is first copied to a temporary file. */
public final class RereadableInput implements Closeable {
  private static final int BUFFER_BYTES = 64 << 10;

  private final String name;
  private final Path path;
  private final boolean temporary;
  private final long size;
  private final ReadLimits limits;
  private final FileShape shape = new FileShape();
  private final List<Path> scratchFiles = new ArrayList<>();
  private @Nullable BoundedInputStream reading;
  private @Nullable DoubleSupplier progress;

  private RereadableInput(String name, Path path, boolean temporary, ReadLimits limits)
      throws IOException {
    this.limits = limits;
    this.name = name;
    this.path = path;
    this.temporary = temporary;
    size = Files.size(path);
  }

  public static RereadableInput of(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      throw new BadFile(path + " is a folder. Name the files in it.");
    }
    if (Files.isRegularFile(path)) {
      return new RereadableInput(path.toString(), path, false, ReadLimits.ofProcess());
    }
    try (InputStream pipe = Files.newInputStream(path)) {
      return of(path.toString(), pipe);
    }
  }

  public static RereadableInput of(String name, InputStream pipe) throws IOException {
    Path copy = temporaryFile();
    // Written in place, since a replaced file would lose the permissions that keep it private.
    try (OutputStream out = Files.newOutputStream(copy)) {
      pipe.transferTo(out);
    }
    return new RereadableInput(name, copy, true, ReadLimits.ofProcess());
  }

  /** A file that stays the caller's to remove, and that messages call by another name. */
  public static RereadableInput of(String name, Path file, ReadLimits limits) throws IOException {
    return new RereadableInput(name, file, false, limits);
  }

  /** Whether it starts as a zip archive, and so is no text. */
  public boolean isWorkbook() throws IOException {
    try (InputStream in = open()) {
      return new String(in.readNBytes(4), ISO_8859_1).matches("PK(\3\4|\5\6)");
    }
  }

  public String name() {
    return name;
  }

  /** How much of the latest reading is done, from 0 to 1. */
  public double progress() {
    if (progress != null) {
      return progress.getAsDouble();
    }
    return size == 0 ? 1 : reading == null ? 0 : (double) reading.getCount() / size;
  }

  /** For a format that is not read from its first byte to its last. */
  void measureProgressBy(DoubleSupplier progress) {
    this.progress = progress;
  }

  ReadLimits limits() {
    return limits;
  }

  FileShape shape() {
    return shape;
  }

  long size() {
    return size;
  }

  /** The content as a file, without gzip, for a format that needs to seek. */
  Path asFile(WorkbookLimits unpacked) throws IOException {
    try (InputStream in = open()) {
      if (!shape.gzip) {
        return path;
      }
      Path plain = scratchFile();
      try (OutputStream out = Files.newOutputStream(plain)) {
        for (byte[] chunk = in.readNBytes(BUFFER_BYTES);
            chunk.length > 0;
            chunk = in.readNBytes(BUFFER_BYTES)) {
          unpacked.unpack(chunk.length);
          out.write(chunk);
        }
      }
      return plain;
    }
  }

  /** An empty, private file that lasts until this is closed. */
  Path scratchFile() throws IOException {
    Path folder = limits.scratchFolder();
    Path file = folder == null ? temporaryFile() : Files.createTempFile(folder, null, null);
    scratchFiles.add(file);
    return file;
  }

  /** The content, without gzip. It ends where the file did at first, so a growing log is safe. */
  InputStream open() throws IOException {
    reading =
        BoundedInputStream.builder()
            .setPath(path)
            .setMaxCount(size)
            .setAfterRead(count -> ReadLimits.stopIfInterrupted())
            .get();
    InputStream bytes = new BufferedInputStream(reading, BUFFER_BYTES);
    bytes.mark(2);
    shape.gzip = bytes.read() == 0x1f && bytes.read() == 0x8b;
    bytes.reset();
    try {
      return shape.gzip ? new Unpacked(bytes) : bytes;
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    for (Path file : scratchFiles) {
      Files.deleteIfExists(file);
    }
    if (temporary) {
      Files.deleteIfExists(path);
    }
  }

  private final class Unpacked extends GZIPInputStream {
    private long bytes;

    Unpacked(InputStream packed) throws IOException {
      super(packed, BUFFER_BYTES);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = super.read(into, offset, length);
      bytes += Math.max(count, 0);
      limits.requireUnpacked(bytes);
      return count;
    }
  }

  private static Path temporaryFile() throws IOException {
    Path file = Files.createTempFile("tally-send", null);
    file.toFile().deleteOnExit();
    return file;
  }
}
