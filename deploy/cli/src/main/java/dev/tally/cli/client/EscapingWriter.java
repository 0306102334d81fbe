package dev.tally.cli.client;

import java.io.IOException;
import java.io.Writer;

/** Makes text {@link Terminal#safe} as it passes, and keeps the ends of its lines. */
final class EscapingWriter extends Writer {
  private final Writer out;

  EscapingWriter(Writer out) {
    this.out = out;
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    int start = offset;
    for (int i = offset; i < offset + length; i++) {
      if (text[i] == '\r' || text[i] == '\n') {
        out.write(Terminal.safe(new String(text, start, i - start)));
        // A carriage return alone would let the rest of a row overwrite its start.
        out.write(text[i] == '\n' ? System.lineSeparator() : "");
        start = i + 1;
      }
    }
    out.write(Terminal.safe(new String(text, start, offset + length - start)));
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
