package dev.tally.bucket;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How many values fell in each of the {@link DecimalBins}. No bin is ever given up, so merging
 * loses nothing, and the bytes depend on the values alone: a replayed commit writes the same row.
 *
 * <p>One that was read stays in its stored form, a quarter of the size, until it is added to.
 * Threads may share one that is only read.
 */
final class ValueHistogram {
  /** Room for every bin of some fifteen powers of ten. */
  static final int AMPLE_BYTES = 8 << 10;

  private static final int MAX_ENTRY_BYTES = 3 + 9;

  private short[] bins = new short[1];
  private long[] counts = new long[1];
  private int size;

  /** For each bin in order, its distance from the one before and its count, as varints. */
  private byte @Nullable [] packed;

  static ValueHistogram read(ByteBuffer in) {
    ValueHistogram histogram = new ValueHistogram();
    byte[] packed = new byte[in.remaining()];
    in.get(packed);
    histogram.packed = packed;
    return histogram;
  }

  void add(BigDecimal value) {
    unpack();
    add(DecimalBins.of(value), 1);
  }

  void addAll(ValueHistogram given) {
    unpack();
    ValueHistogram other = given.unpacked();
    if (other.size == 1) {
      add(other.bins[0], other.counts[0]);
      return;
    }
    short[] mergedBins = new short[size + other.size];
    long[] mergedCounts = new long[mergedBins.length];
    int merged = 0;
    for (int mine = 0, theirs = 0; mine < size || theirs < other.size; merged++) {
      int order = mine == size ? 1 : theirs == other.size ? -1 : bins[mine] - other.bins[theirs];
      mergedBins[merged] = order <= 0 ? bins[mine] : other.bins[theirs];
      mergedCounts[merged] =
          (order <= 0 ? counts[mine++] : 0) + (order >= 0 ? other.counts[theirs++] : 0);
    }
    bins = Arrays.copyOf(mergedBins, merged);
    counts = Arrays.copyOf(mergedCounts, merged);
    size = merged;
  }

  /** The value of nearest rank, as its bin has it. There must be a value. */
  BigDecimal at(Percentile percentile) {
    ValueHistogram all = unpacked();
    long rank = percentile.rank(Arrays.stream(all.counts, 0, all.size).sum());
    int i = 0;
    for (long passed = all.counts[0]; passed < rank; passed += all.counts[i]) {
      i++;
    }
    return DecimalBins.value(all.bins[i]);
  }

  int heapBytes() {
    return packed != null ? packed.length : bins.length * (Short.BYTES + Long.BYTES);
  }

  byte[] toBytes() {
    if (packed != null) {
      return packed;
    }
    ByteBuffer out = ByteBuffer.allocate(size * MAX_ENTRY_BYTES);
    for (int i = 0; i < size; i++) {
      putVarint(out, bins[i] - (i == 0 ? Short.MIN_VALUE : bins[i - 1]));
      putVarint(out, counts[i]);
    }
    return Arrays.copyOf(out.array(), out.position());
  }

  private void add(short bin, long count) {
    int at = Arrays.binarySearch(bins, 0, size, bin);
    if (at >= 0) {
      counts[at] += count;
      return;
    }
    at = -at - 1;
    if (size == bins.length) {
      bins = Arrays.copyOf(bins, size + size / 2 + 4);
      counts = Arrays.copyOf(counts, bins.length);
    }
    System.arraycopy(bins, at, bins, at + 1, size - at);
    System.arraycopy(counts, at, counts, at + 1, size++ - at);
    bins[at] = bin;
    counts[at] = count;
  }

  /** This one, or a copy with its bins in arrays. */
  private ValueHistogram unpacked() {
    if (packed == null) {
      return this;
    }
    ValueHistogram copy = new ValueHistogram();
    copy.packed = packed;
    copy.unpack();
    return copy;
  }

  private void unpack() {
    if (packed == null) {
      return;
    }
    ByteBuffer in = ByteBuffer.wrap(packed);
    bins = new short[packed.length / 2];
    counts = new long[bins.length];
    for (long bin = Short.MIN_VALUE; in.hasRemaining(); size++) {
      bin += getVarint(in);
      bins[size] = (short) bin;
      counts[size] = getVarint(in);
    }
    packed = null;
  }

  private static void putVarint(ByteBuffer out, long value) {
    long rest = value;
    for (; rest > 0x7F; rest >>>= 7) {
      out.put((byte) (rest | 0x80));
    }
    out.put((byte) rest);
  }

  private static long getVarint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }
}
