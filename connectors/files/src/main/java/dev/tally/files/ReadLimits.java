package dev.tally.files;

import java.io.InterruptedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What the reading of one file may take of the process that it runs in.
 *
 * @param heldBytes for a workbook's shared strings and styles
 * @param moreMemory ends the advice for a workbook that needs more, as in ", or …"
 * @param unpackedBytes what gzip may unpack to
 * @param rowParts the separators and opening brackets in a row of text. Each may take 100 bytes
 * @param scratchFolder for a workbook's copies, or null for the temporary folder
 */
public record ReadLimits(
    long heldBytes,
    String moreMemory,
    long unpackedBytes,
    long events,
    long rowParts,
    @Nullable Path scratchFolder) {

  /** For a command, which has its process to itself. */
  static ReadLimits ofProcess() {
    return ofHeap(Runtime.getRuntime().maxMemory());
  }

  static ReadLimits ofHeap(long bytes) {
    return new ReadLimits(
        bytes / 3,
        ", or give Java more, as in JAVA_OPTS=-Xmx2g",
        Long.MAX_VALUE,
        Long.MAX_VALUE,
        Long.MAX_VALUE,
        null);
  }

  /** Reading a file does not notice an interrupt by itself. */
  static void stopIfInterrupted() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("The reading was stopped.");
    }
  }

  void requireUnpacked(long bytes) throws BadFile {
    if (bytes > unpackedBytes) {
      throw new BadFile("It unpacks to over " + (unpackedBytes >> 20) + " MiB. Send it in parts.");
    }
  }

  void requireEvents(long read) throws BadFile {
    if (read > events) {
      throw new BadFile("It has over " + events + " rows. Send it in parts.");
    }
  }
}
