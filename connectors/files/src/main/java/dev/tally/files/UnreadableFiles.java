package dev.tally.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.json.Utf8;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** Refuses the files that would be read as nonsense, and names the remedy. */
final class UnreadableFiles {
  /** Western words seldom have this many accents in a row. Words in other scripts do. */
  private static final int FOREIGN_RUN = 4;

  private static final int MAX_RUN = 1 << 20;
  private static final String NOT_WESTERN =
      "The text is not all UTF-8, and does not look like Windows-1252. Name its encoding, as in --encoding windows-1251.";

  private static final Map<String, String> BY_START =
      Map.of(
          "PK\3\4", "a workbook or a zip archive. Save it as CSV, or unpack it",
          "\320\317\21\340", "an Excel workbook. Save it as CSV",
          "PAR1\25", "Parquet. Export it as CSV or JSON Lines",
          "%PDF-", "a PDF. Export the data as CSV",
          "\\(\265/\375", "packed with zstd. Unpack it",
          "\3757zXZ", "packed with xz. Unpack it",
          "BZh91AY", "packed with bzip2. Unpack it",
          "(.\0){2}", "UTF-16 without a byte order mark, it seems. Give --encoding utf-16le",
          "(\0.){2}", "UTF-16 without a byte order mark, it seems. Give --encoding utf-16be");

  private UnreadableFiles() {}

  static void refuseByStart(RereadableInput input) throws IOException {
    try (InputStream in = input.open()) {
      String start = new String(in.readNBytes(8), ISO_8859_1);
      for (Map.Entry<String, String> kind : BY_START.entrySet()) {
        if (start.matches("(?s)" + kind.getKey() + ".*")) {
          throw new BadFile("It is " + kind.getValue() + ".");
        }
      }
    }
  }

  /** For text that is not UTF-8. Windows-1252 forms a valid UTF-8 sequence only by rare chance. */
  static void refuseUnlessWestern(RereadableInput input) throws IOException {
    long line = 1;
    long firstInvalidLine = 0;
    long validRuns = 0;
    long invalidBytes = 0;
    ByteArrayOutputStream run = new ByteArrayOutputStream();
    try (InputStream in = new BufferedInputStream(input.open())) {
      for (int next = 0; next >= 0; line += next == '\n' ? 1 : 0) {
        run.reset();
        while ((next = in.read()) >= 0x80 && run.size() < MAX_RUN) {
          run.write(next);
        }
        if (run.size() > 0 && Utf8.text(run.toByteArray()) != null) {
          validRuns++;
        } else if (run.size() >= FOREIGN_RUN) {
          throw new BadFile(line, NOT_WESTERN);
        } else if (run.size() > 0) {
          firstInvalidLine = invalidBytes == 0 ? line : firstInvalidLine;
          invalidBytes += run.size();
        }
      }
    }
    if (validRuns * 20 > invalidBytes) {
      throw new BadFile(firstInvalidLine, NOT_WESTERN);
    }
  }
}
