package dev.tally.stack;

/** A failure of the local stack. Its message is written for the user. */
public final class StackException extends RuntimeException {
  public StackException(String message) {
    super(message);
  }

  public StackException(String message, Throwable cause) {
    super(message, cause);
  }
}
