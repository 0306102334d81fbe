package dev.tally.files;

import java.io.IOException;

/** A file cannot be read without a guess. The message is for the user, and names the remedy. */
public final class BadFile extends IOException {
  BadFile(String message) {
    super(message);
  }

  /** For a fault that lies with the disk, and not with the file. */
  BadFile(String message, IOException cause) {
    super(message, cause);
  }

  BadFile(long line, String problem) {
    this("line " + line + ": " + problem);
  }
}
