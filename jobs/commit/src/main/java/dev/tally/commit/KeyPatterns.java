package dev.tally.commit;

import dev.tally.counter.KeyPattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Patterns of one template's keys, each with a value. A key costs one lookup for each set of fields
 * that they fix, however many patterns there are. Not thread-safe.
 */
final class KeyPatterns<V> {
  private final Set<BitSet> openParts = new HashSet<>();
  private final Map<List<String>, List<V>> values = new HashMap<>();

  void add(KeyPattern pattern, V value) {
    BitSet open = new BitSet();
    for (int i = 0; i < pattern.parts().size(); i++) {
      open.set(i, pattern.parts().get(i).isEmpty());
    }
    openParts.add(open);
    values.computeIfAbsent(pattern.parts(), unused -> new ArrayList<>(1)).add(value);
  }

  /** The values of the patterns that have the key. */
  List<V> matching(String key) {
    List<V> found = new ArrayList<>(0);
    for (BitSet open : openParts) {
      String[] parts = key.split(":", -1);
      open.stream().forEach(i -> parts[i] = "");
      found.addAll(values.getOrDefault(Arrays.asList(parts), List.of()));
    }
    return found;
  }
}
