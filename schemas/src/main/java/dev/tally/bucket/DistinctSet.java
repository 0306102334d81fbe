package dev.tally.bucket;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.distinctcount.UltraLogLog;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A mergeable set that only knows its size: the members' hashes while they are few, then an
 * UltraLogLog sketch with a standard error of 0.87%. Its bytes depend on the members alone, not on
 * their order, so a replayed commit writes the same row.
 *
 * <p>The hash (XXH3-64 of the UTF-8 bytes, no seed) and the precision are part of the stored
 * format.
 */
final class DistinctSet {
  private static final int MAX_EXACT = 512;
  private static final int PRECISION = 13;
  private static final byte HASHES = 0;
  private static final byte SKETCH = 1;

  static final int MAX_BYTES = 1 + (1 << PRECISION);

  private long[] sorted = new long[2];
  private int size;
  private @Nullable UltraLogLog sketch;

  void add(String member) {
    add(Hashing.xxh3_64().hashBytesToLong(member.getBytes(UTF_8)));
  }

  void addAll(DistinctSet other) {
    if (other.sketch != null) {
      toSketch().add(other.sketch);
    }
    for (int i = 0; i < other.size; i++) {
      add(other.sorted[i]);
    }
  }

  long count() {
    return sketch == null
        ? size
        : Math.max(MAX_EXACT + 1, Math.round(sketch.getDistinctCountEstimate()));
  }

  boolean isEstimate() {
    return sketch != null;
  }

  int bytes() {
    return 1 + (sketch == null ? size * Long.BYTES : 1 << PRECISION);
  }

  void writeTo(ByteBuffer out) {
    if (sketch == null) {
      out.put(HASHES).asLongBuffer().put(sorted, 0, size);
    } else {
      out.put(SKETCH).put(sketch.getState());
    }
  }

  static DistinctSet read(ByteBuffer in) {
    DistinctSet set = new DistinctSet();
    if (in.get() == SKETCH) {
      byte[] registers = new byte[1 << PRECISION];
      in.get(registers);
      set.sketch = UltraLogLog.wrap(registers);
    } else {
      set.size = in.remaining() / Long.BYTES;
      set.sorted = new long[set.size];
      in.asLongBuffer().get(set.sorted);
    }
    return set;
  }

  private void add(long hash) {
    if (sketch != null) {
      sketch.add(hash);
      return;
    }
    int at = -Arrays.binarySearch(sorted, 0, size, hash) - 1;
    if (at < 0) {
      return;
    }
    if (size == MAX_EXACT) {
      toSketch().add(hash);
      return;
    }
    if (size == sorted.length) {
      sorted = Arrays.copyOf(sorted, size * 2 + 2);
    }
    System.arraycopy(sorted, at, sorted, at + 1, size++ - at);
    sorted[at] = hash;
  }

  private UltraLogLog toSketch() {
    if (sketch == null) {
      sketch = UltraLogLog.create(PRECISION);
      for (int i = 0; i < size; i++) {
        sketch.add(sorted[i]);
      }
      sorted = new long[0];
      size = 0;
    }
    return sketch;
  }
}
