package dev.tally.cli.up;

import java.io.PrintWriter;
import java.util.Locale;

/** What {@code up} prints. */
final class Console {
  private final PrintWriter out;
  private final long start = System.nanoTime();

  Console(PrintWriter out) {
    this.out = out;
  }

  /** One line, with the seconds since the start. */
  void step(String text) {
    double seconds = (System.nanoTime() - start) / 1e9;
    out.println(String.format(Locale.ROOT, "%6.1fs  %s", seconds, text));
  }

  void paragraph(String text) {
    out.println("\n" + text.stripTrailing() + "\n");
  }
}
