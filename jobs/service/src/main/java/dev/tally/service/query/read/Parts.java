package dev.tally.service.query.read;

import java.util.ArrayList;
import java.util.List;

/** Cuts a list into views of one size, of which the last may be shorter. */
public final class Parts {
  private Parts() {}

  public static <T> List<List<T>> of(List<T> items, int size) {
    List<List<T>> parts = new ArrayList<>();
    for (int first = 0; first < items.size(); first += size) {
      parts.add(items.subList(first, Math.min(items.size(), first + size)));
    }
    return parts;
  }
}
