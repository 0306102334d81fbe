package dev.tally.store;

import org.jspecify.annotations.Nullable;

/** An inclusive range of key groups, which is the share of the keys that one owner has. */
public record KeyGroups(int first, int last) {
  /** Flink's max parallelism. Savepoints freeze it. */
  public static final int COUNT = 720;

  public static final KeyGroups ALL = new KeyGroups(0, COUNT - 1);

  /** The groups in both, or null if there are none. */
  public @Nullable KeyGroups within(KeyGroups other) {
    KeyGroups both = new KeyGroups(Math.max(first, other.first), Math.min(last, other.last));
    return both.first <= both.last ? both : null;
  }

  public boolean contains(int group) {
    return first <= group && group <= last;
  }
}
