package dev.tally.files;

import static java.nio.charset.CodingErrorAction.REPLACE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Finds how a file's text is encoded: by its byte order mark, or else by whether it decodes as
 * UTF-8. A statistical detector would take Western files with few accents for another script.
 */
final class Encodings {
  static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  /** Western words seldom have this many accents in a row. Words in other scripts do. */
  private static final int FOREIGN_RUN = 4;

  /** Stands for bytes that are not UTF-8. Text holds it only as the second half of a pair. */
  private static final String UNREADABLE = "\udc00";

  private static final Map<String, String> NOT_TEXT =
      Map.of(
          "PK\3\4", "a workbook or a zip archive. Save it as CSV, or unpack it",
          "\320\317\21\340", "an Excel workbook. Save it as CSV",
          "PAR1\25", "Parquet. Export it as CSV or JSON Lines",
          "%PDF-", "a PDF. Export the data as CSV",
          "\50\265\57\375", "packed with zstd. Unpack it",
          "\3757zXZ", "packed with xz. Unpack it",
          "BZh91AY", "packed with bzip2. Unpack it");

  private Encodings() {}

  static Charset detect(RereadableInput input) throws IOException {
    String start;
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(input.open())
            .setByteOrderMarks(UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE)
            .get()) {
      if (in.hasBOM()) {
        return Charset.forName(in.getBOMCharsetName());
      }
      start = new String(in.readNBytes(512), ISO_8859_1);
    }
    for (Map.Entry<String, String> kind : NOT_TEXT.entrySet()) {
      if (start.startsWith(kind.getKey())) {
        throw new BadFile("It is " + kind.getValue() + ".");
      }
    }
    // Without a mark, UTF-16 shows by the zero byte that it gives each ASCII character.
    long even = zeros(start, 0);
    long odd = zeros(start, 1);
    if (Math.max(even, odd) * 4 > start.length() && Math.min(even, odd) * 16 < start.length()) {
      return odd > even ? StandardCharsets.UTF_16LE : StandardCharsets.UTF_16BE;
    }
    return utf8OrWestern(input);
  }

  private static long zeros(String bytes, int parity) {
    return IntStream.range(0, bytes.length())
        .filter(i -> i % 2 == parity && bytes.charAt(i) == 0)
        .count();
  }

  /** The whole file decides: its first accent may be in its last line. */
  private static Charset utf8OrWestern(RereadableInput input) throws IOException {
    long line = 1;
    long firstInvalid = 0;
    long invalid = 0;
    long valid = 0;
    char before = 0;
    char[] buffer = new char[64 << 10];
    CharsetDecoder utf8 = UTF_8.newDecoder().onMalformedInput(REPLACE).replaceWith(UNREADABLE);
    try (Reader text = new InputStreamReader(input.open(), utf8)) {
      for (int length = text.read(buffer); length >= 0; length = text.read(buffer)) {
        for (int i = 0; i < length; before = buffer[i++]) {
          char c = buffer[i];
          line += c == '\n' ? 1 : 0;
          if (Character.isLowSurrogate(c) && !Character.isHighSurrogate(before)) {
            firstInvalid = invalid++ == 0 ? line : firstInvalid;
          } else if (c >= 0x80) {
            valid++;
          }
        }
      }
    }
    if (invalid == 0) {
      return UTF_8;
    }
    // Windows-1252 forms a valid UTF-8 sequence only by rare chance.
    long doubtfulLine = valid * 20 > invalid ? firstInvalid : firstForeignLine(input);
    if (doubtfulLine > 0) {
      throw new BadFile(
          doubtfulLine,
          "The text is not all UTF-8, and does not look like Windows-1252. Name its encoding, as in --encoding windows-1251.");
    }
    return WINDOWS_1252;
  }

  /** The first line with a word of another script, or 0. */
  private static long firstForeignLine(RereadableInput input) throws IOException {
    long line = 1;
    int run = 0;
    byte[] buffer = new byte[64 << 10];
    try (InputStream in = input.open()) {
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        for (int i = 0; i < length; i++) {
          line += buffer[i] == '\n' ? 1 : 0;
          run = buffer[i] < 0 ? run + 1 : 0;
          if (run == FOREIGN_RUN) {
            return line;
          }
        }
      }
    }
    return 0;
  }
}
