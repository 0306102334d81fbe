package dev.tally.files;

import java.io.IOException;

/** Counts what one workbook really unpacks to, whatever sizes it declares. */
final class WorkbookLimits {
  /** As in Excel. */
  static final int CELL_CHARS = 32_767;

  static final int COLUMNS = 16_384;
  static final int ROW_XML_BYTES = 4 << 20;

  private static final int RATIO = 200;
  private static final long ANY_FILE_BYTES = 32L << 20;
  private static final long UNPACKED_BYTES = 4L << 30;
  private static final long HELD_BYTES = 512L << 20;

  private final long maxUnpackedBytes;
  private final long maxHeldBytes;
  private final String moreMemory;
  private long unpackedBytes;
  private long heldBytes;

  WorkbookLimits(long fileBytes, ReadLimits limits) {
    maxUnpackedBytes = Math.min(UNPACKED_BYTES, ANY_FILE_BYTES + RATIO * fileBytes);
    maxHeldBytes = Math.min(HELD_BYTES, limits.heldBytes());
    moreMemory = limits.moreMemory();
  }

  void unpack(long bytes) throws IOException {
    ReadLimits.stopIfInterrupted();
    unpackedBytes += bytes;
    requireUnpacked(unpackedBytes);
  }

  void requireUnpacked(long bytes) throws BadFile {
    if (bytes > maxUnpackedBytes) {
      throw new BadFile(
          "It unpacks to over %s. Save the sheet as CSV."
              .formatted(maxUnpackedBytes == UNPACKED_BYTES ? "4 GiB" : RATIO + " times its size"));
    }
  }

  /** For what stays in memory while rows are read: shared strings, styles and names. */
  void hold(long bytes) throws BadFile {
    heldBytes += bytes;
    if (heldBytes > maxHeldBytes) {
      throw new BadFile(
          "Its shared strings and styles need over %s MiB of memory. Save the sheet as CSV%s."
              .formatted(maxHeldBytes >> 20, maxHeldBytes == HELD_BYTES ? "" : moreMemory));
    }
  }

  static BadFile damaged(String how) {
    return new BadFile(
        "The workbook is damaged: " + how + ". Open it in a spreadsheet and save it again.");
  }
}
