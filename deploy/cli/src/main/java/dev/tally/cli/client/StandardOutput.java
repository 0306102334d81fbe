package dev.tally.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Locale;

/**
 * Standard output, in UTF-8. A {@link PrintWriter} hides a write that fails, which suits a few
 * lines. A download must hear of it, and writes through {@link #strict}.
 */
public final class StandardOutput extends PrintWriter {
  public StandardOutput(OutputStream stream) {
    super(new OutputStreamWriter(stream, UTF_8), true);
  }

  /** The writer under a command's output, whose failures are thrown. */
  static Writer strict(PrintWriter output) {
    return output instanceof StandardOutput standard ? standard.out : output;
  }

  /** Whether a write failed because its reader has had enough, as {@code head} does. */
  static boolean readerLeft(IOException failure) {
    return String.valueOf(failure.getMessage()).toLowerCase(Locale.ROOT).contains("broken pipe");
  }
}
