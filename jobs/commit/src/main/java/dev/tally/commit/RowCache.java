package dev.tally.commit;

import dev.tally.store.KeyDay;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The days written last, which saves a read before most writes. It must end with its task attempt:
 * a rescale moves a key away, another owner adds to it, and a second rescale brings it back. A
 * total cached before would then wipe out what was added. Not thread-safe.
 */
final class RowCache {
  private static final int ENTRY_BYTES = 180;

  private final Map<KeyDay, DayRows> days = new LinkedHashMap<>();
  private final long capacityBytes;
  private long heldBytes;

  RowCache(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  /** Removes and returns the day, so that only an acknowledged write puts it back. */
  @Nullable DayRows take(KeyDay day) {
    DayRows rows = days.remove(day);
    heldBytes -= rows == null ? 0 : bytesOf(day, rows);
    return rows;
  }

  void put(KeyDay day, DayRows rows) {
    days.put(day, rows);
    heldBytes += bytesOf(day, rows);
    Iterator<Map.Entry<KeyDay, DayRows>> oldestFirst = days.entrySet().iterator();
    while (heldBytes > capacityBytes) {
      Map.Entry<KeyDay, DayRows> oldest = oldestFirst.next();
      heldBytes -= bytesOf(oldest.getKey(), oldest.getValue());
      oldestFirst.remove();
    }
  }

  void removeIf(Predicate<KeyDay> erased) {
    days.keySet().stream().filter(erased).toList().forEach(this::take);
  }

  private static int bytesOf(KeyDay day, DayRows rows) {
    return ENTRY_BYTES + day.key().length() + rows.heapBytes();
  }
}
