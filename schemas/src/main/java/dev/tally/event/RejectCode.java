package dev.tally.event;

import java.util.Locale;

/** Why an event did not count. The labels are permanent. */
public enum RejectCode {
  MALFORMED_EVENT,
  BAD_TIME,
  MISSING_FIELD,
  BAD_FIELD,
  UNKNOWN_COUNTER,
  EXPIRED,
  TOO_LARGE,
  CLOSED,
  UNKNOWN_EVENT,
  NOT_ITEMIZED;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
