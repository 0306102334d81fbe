package dev.tally.counter;

/**
 * One request to close a counter's past, or to reopen some of it. It binds the records from its cut
 * on.
 *
 * @param id above that of every earlier closing of the counter
 * @param before the Unix second at which the open time begins
 * @param backfilled whether the counter asked for a backfill then, so that the closed time holds it
 */
public record Closing(long id, long before, boolean backfilled, InputCut cut) {
  /** What binds a record that came before every closing. */
  public static final Closing NONE = new Closing(0, 0, false, InputCut.NONE);
}
