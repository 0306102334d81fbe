package dev.tally.event;

import static dev.tally.json.InvalidInput.quote;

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

  static UnusableEvent ofField(RejectCode code, String path, String problem) {
    return new UnusableEvent(code, "The field " + quote(path) + " " + problem);
  }

  /** The same refusal, with more said. */
  UnusableEvent adding(String more) {
    return new UnusableEvent(code, reason + more);
  }

  Reject by(@Nullable String counter) {
    return new Reject(code, reason, counter);
  }
}
