package dev.tally.rollup.dedupe;

import dev.tally.store.KeyGroups;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.jspecify.annotations.Nullable;

/**
 * Ids and their values on the way to the state. RocksDB keeps a key group's ids together, and takes
 * them far faster in that order than as they come. Not thread-safe.
 */
final class UnsavedIds<V> {
  private static final int ENTRY_BYTES = 110;
  private static final long MAX_BYTES = 8 << 20;

  interface State<V> {
    void save(int keyGroup, String id, V value) throws IOException;
  }

  private final List<Map<String, V>> byGroup =
      Stream.<Map<String, V>>generate(HashMap::new).limit(KeyGroups.COUNT).toList();
  private long heapBytes;

  @Nullable V get(String id) {
    return groupOf(id).get(id);
  }

  void put(String id, V value, int valueBytes) {
    groupOf(id).put(id, value);
    heapBytes += ENTRY_BYTES + 2L * id.length() + valueBytes;
  }

  boolean isFull() {
    return heapBytes > MAX_BYTES;
  }

  void moveTo(State<V> state) throws IOException {
    for (int group = 0; group < byGroup.size(); group++) {
      for (Map.Entry<String, V> id : byGroup.get(group).entrySet()) {
        state.save(group, id.getKey(), id.getValue());
      }
      byGroup.get(group).clear();
    }
    heapBytes = 0;
  }

  private Map<String, V> groupOf(String id) {
    return byGroup.get(KeyGroupRangeAssignment.assignToKeyGroup(id, KeyGroups.COUNT));
  }
}
