package dev.tally.mysql;

import dev.tally.counter.Erasure;
import dev.tally.counter.StoredErasure;
import org.jspecify.annotations.Nullable;

/**
 * The request in a row of {@code erasures}. It is equal whether a query or the binlog gave it.
 *
 * @param request as JSON. It names the erased values, so no message may quote it
 */
public record ErasureRow(long id, String request) {
  public static final String TABLE = "erasures";
  public static final String REQUEST = "request";
  static final int MIGRATION = 4;

  /** By the comment of its column {@link #REQUEST}. A user's own table may have the name. */
  public static boolean isTallys(@Nullable String comment) {
    return ("tally:" + MIGRATION).equals(comment);
  }

  /**
   * Null if Tally did not write this.
   *
   * @throws IllegalStateException if a later release did
   */
  public @Nullable Erasure erasure() {
    Erasure erasure = StoredErasure.read(request);
    return erasure != null && erasure.id() == id ? erasure : null;
  }

  @Override
  public String toString() {
    return "erasure " + id;
  }
}
