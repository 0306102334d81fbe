package dev.tally.cli.send;

import dev.tally.cli.client.Terminal;
import dev.tally.files.RereadableInput;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** One line of standard error that shows how far a file has been read. Silent off a terminal. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 30;

  private final @Nullable PrintWriter terminal;
  private String shown = "";
  private int percent = -1;

  ProgressBar(@Nullable PrintWriter terminal) {
    this.terminal = terminal;
  }

  static ProgressBar onTerminal(PrintWriter err) {
    return new ProgressBar(Terminal.isOn(2) ? err : null);
  }

  void advance(String doing, RereadableInput input) {
    int now = (int) (input.progress() * 100);
    if (now != percent) {
      percent = now;
      int done = now * WIDTH / 100;
      say(doing + " [" + "#".repeat(done) + " ".repeat(WIDTH - done) + "] " + now + "%");
    }
  }

  void say(String line) {
    if (terminal != null && !line.equals(shown)) {
      terminal.print("\r" + " ".repeat(shown.length()) + "\r" + line);
      terminal.flush();
      shown = line;
    }
  }

  void clear() {
    percent = -1;
    say("");
  }

  @Override
  public void close() {
    clear();
  }
}
