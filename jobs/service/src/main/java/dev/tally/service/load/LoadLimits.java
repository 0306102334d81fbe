package dev.tally.service.load;

import dev.tally.files.ReadLimits;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What one load may take.
 *
 * @param folder where each load gets a folder of its own
 * @param patience for each 64 KiB of the body
 * @param heldBytes for a workbook's shared strings and styles
 * @param unpackedBytes what gzip may unpack to
 * @param rows bounds the comparison of ids, which takes 2 bits of memory and 29 bytes of disk for
 *     each
 */
record LoadLimits(
    Path folder, int fileBytes, Duration patience, long heldBytes, long unpackedBytes, long rows) {

  private static final long ROW_PARTS = 100_000;

  static LoadLimits ofProcess() {
    return new LoadLimits(
        Path.of(System.getProperty("java.io.tmpdir")),
        LoadApi.MAX_FILE_BYTES,
        Duration.ofSeconds(60),
        Runtime.getRuntime().maxMemory() / 8,
        4L << 30,
        50_000_000);
  }

  ReadLimits reading(Path scratchFolder) {
    return new ReadLimits(heldBytes, "", unpackedBytes, rows, ROW_PARTS, scratchFolder);
  }
}
