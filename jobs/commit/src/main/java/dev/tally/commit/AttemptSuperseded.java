package dev.tally.commit;

/** A later attempt has written past this one, which is a zombie. A restart loses nothing. */
public final class AttemptSuperseded extends RuntimeException {
  AttemptSuperseded(String what, long found, long own) {
    super("%s is at epoch %s, past this attempt's %s".formatted(what, found, own));
  }
}
