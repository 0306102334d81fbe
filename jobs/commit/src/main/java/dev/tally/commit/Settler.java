package dev.tally.commit;

import dev.tally.counter.Catalog;
import dev.tally.counter.Closing;
import dev.tally.counter.Counter;
import dev.tally.store.Settlement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One reader's word on the closings and erasures of one catalog, which its cursors have adopted. It
 * costs nothing once they have passed every cut. Not thread-safe.
 */
public final class Settler {
  private final List<Counter> unsettled = new ArrayList<>();
  private Settlement settled;

  public Settler(Catalog catalog) {
    settled = new Settlement(Map.of(), catalog.lastErasureId());
    catalog.counters().stream()
        .filter(counter -> !counter.definition().closings().all().isEmpty())
        .forEach(unsettled::add);
  }

  public Settlement settled(Collection<PartitionCursor> cursors) {
    if (!unsettled.isEmpty()) {
      Map<Integer, Long> closings = new HashMap<>(settled.closings());
      unsettled.removeIf(counter -> settle(counter, cursors, closings));
      settled = new Settlement(closings, settled.erasureId());
    }
    return settled;
  }

  /** Notes the counter's last settled closing, and tells whether that is its last of all. */
  private static boolean settle(
      Counter counter, Collection<PartitionCursor> cursors, Map<Integer, Long> closings) {
    List<Closing> all = counter.definition().closings().all();
    for (int i = all.size() - 1; i >= 0; i--) {
      Closing closing = all.get(i);
      if (cursors.stream().allMatch(cursor -> cursor.hasSettled(counter.id(), closing))) {
        closings.put(counter.id(), closing.id());
        return i == all.size() - 1;
      }
    }
    return false;
  }
}
