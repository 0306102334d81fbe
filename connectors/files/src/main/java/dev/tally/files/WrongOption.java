package dev.tally.files;

import java.io.IOException;

/** An option has a value that fits no file. The message is for the user. */
public final class WrongOption extends IOException {
  private final SendOption option;

  public WrongOption(SendOption option, String message) {
    super(message);
    this.option = option;
  }

  public SendOption option() {
    return option;
  }
}
