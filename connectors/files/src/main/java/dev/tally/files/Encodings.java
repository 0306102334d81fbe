package dev.tally.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.stream.IntStream;

/** Finds how a file's text is encoded. */
final class Encodings {
  static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  /** Western words seldom have this many accents in a row. Words in other scripts do. */
  private static final int FOREIGN_RUN = 4;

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
    try (InputStream in = input.open()) {
      start = new String(in.readNBytes(512), ISO_8859_1);
    }
    for (Map.Entry<String, String> kind : NOT_TEXT.entrySet()) {
      if (start.startsWith(kind.getKey())) {
        throw new BadFile("It is " + kind.getValue() + ".");
      }
    }
    if (start.startsWith("\377\376\0\0") || start.startsWith("\0\0\376\377")) {
      return Charset.forName("UTF-32");
    }
    if (start.startsWith("\377\376") || start.startsWith("\376\377")) {
      return start.charAt(0) == 0xff ? UTF_16LE : UTF_16BE;
    }
    long even = zeros(start, 0);
    long odd = zeros(start, 1);
    if (Math.max(even, odd) * 4 > start.length() && Math.min(even, odd) * 16 < start.length()) {
      return odd > even ? UTF_16LE : UTF_16BE;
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
    long firstForeign = 0;
    int run = 0;
    int owed = 0;
    byte[] buffer = new byte[64 << 10];
    try (InputStream in = input.open()) {
      for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
        for (int i = 0; i < length; i++) {
          int b = buffer[i] & 0xff;
          if (b < 0x80 && run == 0) {
            line += b == '\n' ? 1 : 0;
            continue;
          }
          run = b < 0x80 ? 0 : run + 1;
          firstForeign = firstForeign == 0 && run == FOREIGN_RUN ? line : firstForeign;
          if (owed > 0 && (b & 0xc0) == 0x80) {
            valid += --owed == 0 ? 1 : 0;
            continue;
          }
          if (owed > 0 || (b >= 0x80 && b < 0xc2) || b > 0xf4) {
            firstInvalid = invalid++ == 0 ? line : firstInvalid;
          }
          owed = b < 0xc2 || b > 0xf4 ? 0 : b < 0xe0 ? 1 : b < 0xf0 ? 2 : 3;
          line += b == '\n' ? 1 : 0;
        }
      }
    }
    if (owed > 0) {
      firstInvalid = invalid++ == 0 ? line : firstInvalid;
    }
    if (invalid == 0) {
      return UTF_8;
    }
    // Windows-1252 forms a valid UTF-8 sequence only by rare chance.
    if (valid * 20 > invalid || firstForeign > 0) {
      throw new BadFile(
          valid * 20 > invalid ? firstInvalid : firstForeign,
          "The text is not all UTF-8, and does not look like Windows-1252. Name its encoding, as in --encoding windows-1251.");
    }
    return WINDOWS_1252;
  }
}
