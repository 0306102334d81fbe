package dev.tally.store;

import dev.tally.bucket.LedgerLine;
import dev.tally.json.StoredFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One row of a {@link LedgerPage}: lines of one second, with numbers that follow each other. A
 * key's lines are listed by their second, and then by their number.
 *
 * @param last the last line's number in its quarter hour
 * @param bytes the lines as they are stored, at most {@link #MAX_BYTES}
 */
@SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
public record LedgerBlock(long time, long last, byte[] bytes) {
  /** A block ends with the line that passes half of this, and no line is longer than that. */
  public static final int MAX_BYTES = 8 << 10;

  private static final int FORMAT = 1;

  /**
   * The block that begins with the first of these lines. The same lines always give the same block.
   *
   * @param first that line's number
   */
  public static LedgerBlock first(List<LedgerLine> lines, long first) {
    long time = lines.get(0).time();
    int page = LedgerPage.numberOf(first);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(64);
    long next = first;
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeByte(FORMAT);
      for (LedgerLine line : lines) {
        if (line.time() != time
            || LedgerPage.numberOf(next) != page
            || out.size() > MAX_BYTES / 2) {
          break;
        }
        line.writeTo(out);
        next++;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new LedgerBlock(time, next - 1, bytes.toByteArray());
  }

  public List<LedgerLine> lines() {
    List<LedgerLine> lines = new ArrayList<>();
    try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      StoredFormat.check("A block of lines", in.readByte(), FORMAT);
      while (in.available() > 0) {
        lines.add(LedgerLine.read(time, in));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines;
  }
}
