package dev.tally.store;

import org.jspecify.annotations.Nullable;

/** The store did not answer a read. The message is safe to show. */
public final class StoreFailure extends RuntimeException {
  private final boolean worthRetrying;

  public StoreFailure(String message, boolean worthRetrying, @Nullable Throwable cause) {
    super(message, cause, false, false);
    this.worthRetrying = worthRetrying;
  }

  /** Whether the read failed quickly, in a way that another node might not repeat. */
  public boolean isWorthRetrying() {
    return worthRetrying;
  }
}
