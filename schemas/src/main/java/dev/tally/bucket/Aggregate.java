package dev.tally.bucket;

import static java.util.Objects.requireNonNull;

import dev.tally.counter.Aggregation;
import dev.tally.json.Decimals;
import dev.tally.json.StoredFormat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Some events of one counter, folded. Merging is commutative and associative, so buckets combine
 * across grains and periods in any order. Mutable, and not thread-safe.
 */
public final class Aggregate {
  private static final byte STATE_FORMAT = 1;

  /** Only an itemized counter's buckets have it. */
  private static final byte ITEMIZED_FORMAT = 2;

  private static final int AVG_SCALE = 12;
  private static final int OBJECT_BYTES = 80;

  private final Aggregation aggregation;
  private BigDecimal value = BigDecimal.ZERO;

  /** The part of a sum that is not in {@code value}, as cents or the like, which add in place. */
  private long units;

  private int unitScale;

  private long events;
  private long lines;
  private Instant latestAt = Instant.MIN;
  private @Nullable DistinctSet members;
  private @Nullable ValueHistogram histogram;

  /** An aggregate of no events. */
  public Aggregate(Aggregation aggregation) {
    this.aggregation = aggregation;
  }

  /**
   * Rebuilds an aggregate from its value, its events, and its {@link #state()} or {@link #cell()}.
   */
  public static Aggregate ofStored(
      Aggregation aggregation, BigDecimal value, long events, byte @Nullable [] state) {
    Aggregate stored = new Aggregate(aggregation);
    stored.value = value;
    stored.events = events;
    if (state != null) {
      ByteBuffer in = ByteBuffer.wrap(state);
      StoredFormat.check("A bucket's state", in.get(), ITEMIZED_FORMAT);
      if (state[0] == ITEMIZED_FORMAT) {
        stored.lines = in.getLong();
        stored.events = in.getLong();
        stored.value = decimal(in);
      } else if (aggregation == Aggregation.DISTINCT) {
        stored.members = DistinctSet.read(in);
      } else if (aggregation == Aggregation.PERCENTILE) {
        stored.events = in.getLong();
        stored.histogram = ValueHistogram.read(in);
      } else if (aggregation == Aggregation.LATEST) {
        stored.latestAt = Instant.ofEpochSecond(in.getLong(), in.getInt());
        stored.value = in.hasRemaining() ? decimal(in) : value;
      } else if (in.getLong() == events) {
        // Otherwise a release that writes no such cell has added to the row since.
        stored.value = decimal(in);
      }
    }
    return stored;
  }

  public void add(Increment increment) {
    if (aggregation == Aggregation.DISTINCT) {
      members().add(requireNonNull(increment.member()));
    } else if (aggregation == Aggregation.PERCENTILE) {
      histogram().add(increment.value());
    }
    fold(increment.value(), increment.time(), 1);
  }

  /** Adds the other's events to this one and returns this one. The other is only read. */
  public Aggregate merge(Aggregate other) {
    if (other.members != null) {
      members().addAll(other.members);
    }
    if (other.histogram != null) {
      histogram().addAll(other.histogram);
    }
    lines += other.lines;
    if (other.hasData()) {
      fold(other.value, other.latestAt, other.events);
      addUnits(other.units, other.unitScale);
    }
    return this;
  }

  /** The answer to a query. Only {@code percentile} heeds the argument. */
  public Figure figure(Percentile percentile) {
    return new Figure(
        result(percentile), histogram != null || (members != null && members.isEstimate()));
  }

  private @Nullable BigDecimal result(Percentile percentile) {
    BigDecimal result =
        switch (aggregation) {
          case COUNT, SUM, DISTINCT -> value();
          case MIN, MAX, LATEST -> events == 0 ? null : value;
          case PERCENTILE -> histogram == null ? null : histogram.at(percentile);
          case AVG ->
              events == 0
                  ? null
                  : value().divide(BigDecimal.valueOf(events), AVG_SCALE, RoundingMode.HALF_EVEN);
        };
    return result == null ? null : Decimals.canonical(result);
  }

  /** The {@code value} column. For {@code avg} it is the sum, and for {@code percentile} 0. */
  public BigDecimal value() {
    if (members != null) {
      return BigDecimal.valueOf(members.count());
    }
    return units == 0 && unitScale == 0 ? value : value.add(BigDecimal.valueOf(units, unitScale));
  }

  /** Those that were added, less those that were taken back. */
  public long events() {
    return events;
  }

  /** False if nothing was added, or if all cancels out in number and in value. */
  public boolean hasData() {
    return events != 0 || value().signum() != 0;
  }

  /** How many lines a stored bucket of an itemized counter has. A correction only adds to them. */
  public long lines() {
    return lines;
  }

  /** The {@link #lines} of a bucket of any aggregation, by its {@link #cell} alone. */
  public static long linesIn(@Nullable ByteBuffer cell) {
    return cell != null && cell.get(cell.position()) == ITEMIZED_FORMAT
        ? cell.getLong(cell.position() + 1)
        : 0;
  }

  public void addLines(int more) {
    lines += more;
  }

  /**
   * The {@code state} column, which holds all that a result rests on if that is more than the
   * value. A recovery gives up a write that reached one replica. One attempt builds on it and dies,
   * and the next does not, so two rows carry one timestamp. The store then keeps the greater of
   * each cell: a sum from one row could meet the events of the other. Here the events come first,
   * so the greater cell is the one that goes with the greater {@code events}.
   */
  public byte @Nullable [] cell() {
    if (lines > 0) {
      return withValue(
          ByteBuffer.allocate(1 + 2 * Long.BYTES)
              .put(ITEMIZED_FORMAT)
              .putLong(lines)
              .putLong(events)
              .array());
    }
    if (aggregation != Aggregation.AVG && aggregation != Aggregation.LATEST) {
      return state();
    }
    return withValue(
        aggregation == Aggregation.LATEST
            ? requireNonNull(state())
            : ByteBuffer.allocate(1 + Long.BYTES).put(STATE_FORMAT).putLong(events).array());
  }

  private byte[] withValue(byte[] head) {
    BigDecimal total = value();
    byte[] digits = total.unscaledValue().toByteArray();
    return ByteBuffer.allocate(head.length + Integer.BYTES + digits.length)
        .put(head)
        .putInt(total.scale())
        .put(digits)
        .array();
  }

  private static BigDecimal decimal(ByteBuffer in) {
    int scale = in.getInt();
    byte[] digits = new byte[in.remaining()];
    in.get(digits);
    return new BigDecimal(new BigInteger(digits), scale);
  }

  /** What {@code latest} and the sketches hold besides their value and events. */
  public byte @Nullable [] state() {
    if (members != null) {
      ByteBuffer out = ByteBuffer.allocate(1 + members.bytes()).put(STATE_FORMAT);
      members.writeTo(out);
      return out.array();
    }
    if (histogram != null) {
      byte[] bins = histogram.toBytes();
      return ByteBuffer.allocate(1 + Long.BYTES + bins.length)
          .put(STATE_FORMAT)
          .putLong(events)
          .put(bins)
          .array();
    }
    if (aggregation == Aggregation.LATEST) {
      return ByteBuffer.allocate(1 + Long.BYTES + Integer.BYTES)
          .put(STATE_FORMAT)
          .putLong(latestAt.getEpochSecond())
          .putInt(latestAt.getNano())
          .array();
    }
    return null;
  }

  /** Roughly the heap that this takes, in bytes. */
  public int weight() {
    return OBJECT_BYTES
        + (members == null ? 0 : members.bytes())
        + (histogram == null ? 0 : OBJECT_BYTES + histogram.heapBytes());
  }

  /**
   * The largest {@link #weight} of a stored bucket of this kind. Only a percentile can pass it,
   * with thousands of values that fill over fifteen powers of ten.
   */
  public static int maxBytes(Aggregation aggregation) {
    return switch (aggregation) {
      case COUNT, SUM, AVG, MIN, MAX, LATEST -> OBJECT_BYTES;
      case DISTINCT -> OBJECT_BYTES + DistinctSet.MAX_BYTES;
      case PERCENTILE -> OBJECT_BYTES + ValueHistogram.AMPLE_BYTES;
    };
  }

  private void fold(BigDecimal added, Instant at, long count) {
    switch (aggregation) {
      case COUNT, SUM, AVG -> sum(added);
      case MIN -> value = events == 0 ? added : value.min(added);
      case MAX -> value = events == 0 ? added : value.max(added);
      case LATEST -> value = later(added, at);
      case DISTINCT, PERCENTILE -> {}
    }
    events += count;
  }

  private void sum(BigDecimal added) {
    int scale = added.scale();
    if (added.precision() > Decimals.LONG_DIGITS) {
      value = value.add(added);
    } else {
      addUnits((scale == 0 ? added : added.scaleByPowerOfTen(scale)).longValue(), scale);
    }
  }

  /** The finest scale that was seen stays in the units, since most values are likely to have it. */
  private void addUnits(long added, int scale) {
    long sum = units + added;
    boolean overflows = ((units ^ sum) & (added ^ sum)) < 0;
    if (scale == unitScale && !overflows) {
      units = sum;
    } else if (scale >= unitScale) {
      value = units == 0 ? value : value.add(BigDecimal.valueOf(units, unitScale));
      units = added;
      unitScale = scale;
    } else if (added != 0) {
      value = value.add(BigDecimal.valueOf(added, scale));
    }
  }

  private BigDecimal later(BigDecimal added, Instant at) {
    int order = at.compareTo(latestAt);
    if (order > 0) {
      latestAt = at;
      return added;
    }
    return order == 0 ? value.max(added) : value;
  }

  private ValueHistogram histogram() {
    if (histogram == null) {
      histogram = new ValueHistogram();
    }
    return histogram;
  }

  private DistinctSet members() {
    if (members == null) {
      members = new DistinctSet();
    }
    return members;
  }
}
