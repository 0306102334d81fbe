package dev.tally.files;

import dev.tally.event.EventDecoder;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.IOUtils;

/** A file's characters, without a byte order mark, and with a bound on what one row may take. */
final class BoundedText extends Reader {
  static final int SAMPLE_CHARS = 256 << 10;
  private static final int ROW_CHARS = 2 * EventDecoder.MAX_BYTES;
  private static final char BYTE_ORDER_MARK = 0xfeff;

  private final BufferedReader in;
  private final Charset charset;
  private final long maxParts;
  private long line = 1;
  private long left = ROW_CHARS;

  /** A sample is not read by rows, and has only the bound on characters. */
  private long partsLeft = Long.MAX_VALUE;

  BoundedText(RereadableInput input, Charset charset) throws IOException {
    this.charset = charset;
    maxParts = input.limits().rowParts();
    in = new BufferedReader(new InputStreamReader(input.open(), charset.newDecoder()));
  }

  /** The start of the file, in whole lines if it has any. */
  static String sample(RereadableInput input, Charset charset) throws IOException {
    char[] buffer = new char[SAMPLE_CHARS];
    try (BoundedText text = new BoundedText(input, charset)) {
      String sample = new String(buffer, 0, IOUtils.read(text, buffer));
      int end = Math.max(sample.lastIndexOf('\n'), sample.lastIndexOf('\r'));
      return sample.length() < SAMPLE_CHARS || end < 0 ? sample : sample.substring(0, end);
    }
  }

  /** Renews the bound. Without it, one unclosed quote would pull the whole file into memory. */
  void rowStartsAt(long line) {
    this.line = line;
    left = ROW_CHARS;
    partsLeft = maxParts;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    if (left < 0) {
      throw new BadFile(
          line,
          "The row is over 1 MiB. Is a quote or a bracket left open, or is a whole table in one JSON object?");
    }
    if (partsLeft < 0) {
      throw new BadFile(
          line,
          "The row has over %s values. Is a quote or a bracket left open, or is a whole table in one JSON object?"
              .formatted(maxParts));
    }
    int read;
    try {
      read = in.read(into, offset, length);
    } catch (CharacterCodingException e) {
      String problem = "The text from line %s on is not all %s. Name its encoding with --encoding.";
      throw new BadFile(problem.formatted(line, charset));
    }
    // Files that were joined have a mark at each seam. As a space, it is trimmed like any other.
    for (int i = offset; i < offset + read; i++) {
      if (into[i] == BYTE_ORDER_MARK
          && (i == offset || into[i - 1] == '\n' || into[i - 1] == '\r')) {
        into[i] = ' ';
      }
      partsLeft -= startsPart(into[i]) ? 1 : 0;
    }
    left -= read;
    return read;
  }

  private static boolean startsPart(char c) {
    return c == ',' || c == '{' || c == '[' || c == ';' || c == '\t' || c == '|';
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
