package dev.tally.counter;

import dev.tally.json.InvalidInput;
import java.util.Locale;

/** What becomes of an event or a correction whose time is closed. */
public enum Late {
  REJECT,

  /** It counts in the first open bucket. */
  CARRY;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Late ofLabel(String label) {
    return InvalidInput.oneOf("late", label, values(), Late::label);
  }
}
