package dev.tally.event;

import org.jspecify.annotations.Nullable;

/** Carries a reject out of the decoder's depths. It has no stack trace, so it is cheap. */
final class UnusableEvent extends Exception {
  private final RejectCode code;
  private final String reason;

  UnusableEvent(RejectCode code, String reason) {
    super(reason, null, false, false);
    this.code = code;
    this.reason = reason;
  }

  Reject by(@Nullable String counter) {
    return new Reject(code, reason, counter);
  }
}
