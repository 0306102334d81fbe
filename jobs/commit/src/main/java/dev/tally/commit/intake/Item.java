package dev.tally.commit.intake;

import java.math.BigDecimal;
import java.util.List;

/** What an event, or one element of its array, adds to a key. */
public record Item(String key, BigDecimal value) {
  /** No key begins with a colon. */
  private static final String ERASED = ":";

  /** This item for an erased key: it adds nothing and names nobody, and still tells a repeat. */
  Item erased() {
    return isErased() ? this : new Item(ERASED + key.hashCode(), value);
  }

  boolean isErased() {
    return key.startsWith(ERASED);
  }

  boolean isSameAs(Item other) {
    boolean byHash = isErased() || other.isErased();
    return value.compareTo(other.value) == 0
        && (byHash ? erased().key.equals(other.erased().key) : key.equals(other.key));
  }

  static List<Item> counting(List<Item> items) {
    return items.stream().filter(item -> !item.isErased()).toList();
  }
}
