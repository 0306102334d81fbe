package dev.tally.commit;

import dev.tally.store.KeyDay;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The days written last, which saves a read before most writes. It is right only while its owner is
 * the sole writer of these keys, so it must never outlive one task attempt. Not thread-safe.
 */
final class RowCache {
  private static final int ENTRY_BYTES = 180;

  private final Map<KeyDay, DayRows> days = new LinkedHashMap<>();
  private final long capacity;
  private long weight;

  RowCache(long capacityBytes) {
    capacity = capacityBytes;
  }

  /** Removes and returns the day, so that only an acknowledged write puts it back. */
  @Nullable DayRows take(KeyDay day) {
    DayRows rows = days.remove(day);
    weight -= rows == null ? 0 : weigh(day, rows);
    return rows;
  }

  void put(KeyDay day, DayRows rows) {
    days.put(day, rows);
    weight += weigh(day, rows);
    Iterator<Map.Entry<KeyDay, DayRows>> oldestFirst = days.entrySet().iterator();
    while (weight > capacity) {
      Map.Entry<KeyDay, DayRows> oldest = oldestFirst.next();
      weight -= weigh(oldest.getKey(), oldest.getValue());
      oldestFirst.remove();
    }
  }

  private static int weigh(KeyDay day, DayRows rows) {
    return ENTRY_BYTES + day.key().length() + rows.weight();
  }
}
