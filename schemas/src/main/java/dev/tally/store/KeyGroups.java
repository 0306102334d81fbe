package dev.tally.store;

/** An inclusive range of key groups, which is the share of the keys that one owner has. */
public record KeyGroups(int first, int last) {
  /** Flink's max parallelism. Savepoints freeze it. */
  public static final int COUNT = 720;

  public static final KeyGroups ALL = new KeyGroups(0, COUNT - 1);

  public boolean contains(int group) {
    return first <= group && group <= last;
  }
}
