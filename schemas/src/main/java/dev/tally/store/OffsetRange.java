package dev.tally.store;

import java.io.Serializable;

/** Offsets of one partition, from {@code start} up to but not including {@code end}. */
public record OffsetRange(long start, long end) implements Serializable {
  public boolean contains(long offset) {
    return start <= offset && offset < end;
  }
}
