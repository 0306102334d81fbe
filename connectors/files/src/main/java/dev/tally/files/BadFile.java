package dev.tally.files;

import java.io.IOException;

/** A file cannot be read without a guess. The message is for the user, and names the remedy. */
public final class BadFile extends IOException {
  BadFile(String message) {
    super(message);
  }

  BadFile(long line, String problem) {
    this("line " + line + ": " + problem);
  }
}
