package dev.tally.commit.state;

import dev.tally.bucket.Aggregate;
import dev.tally.commit.Partial;
import dev.tally.commit.WindowKey;
import dev.tally.counter.Aggregation;
import dev.tally.counter.CounterShape;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;

/** A partial as bytes, between tasks and in savepoints. A change is a new {@link OwnerFormat}. */
public enum PartialCodec implements Codec<Partial> {
  INSTANCE;

  private static final int WIDE_VALUE = 1;
  private static final int HAS_STATE = 2;
  private static final int LONG_DIGITS = 18;

  @Override
  public void write(Partial partial, DataOutput out) throws IOException {
    WindowKey window = partial.window();
    out.writeInt(window.counter().id());
    out.writeByte(window.counter().aggregation().code());
    out.writeShort(window.counter().retentionDays());
    Codec.writeText(window.key(), out);
    out.writeLong(window.quarterStartSecond());

    BigDecimal value = partial.aggregate().value();
    byte[] state = partial.aggregate().state();
    boolean wide = value.precision() > LONG_DIGITS;
    out.writeByte((wide ? WIDE_VALUE : 0) | (state == null ? 0 : HAS_STATE));
    out.writeByte(value.scale());
    if (wide) {
      Codec.writeBytes(value.unscaledValue().toByteArray(), out);
    } else {
      out.writeLong(value.scaleByPowerOfTen(value.scale()).longValue());
    }
    out.writeLong(partial.aggregate().events());
    if (state != null) {
      Codec.writeBytes(state, out);
    }
  }

  @Override
  public Partial read(DataInput in) throws IOException {
    CounterShape counter =
        new CounterShape(in.readInt(), Aggregation.ofCode(in.readByte()), in.readShort());
    WindowKey window = new WindowKey(counter, Codec.readText(in), in.readLong());
    int flags = in.readByte();
    int scale = in.readByte();
    BigDecimal value =
        (flags & WIDE_VALUE) == 0
            ? BigDecimal.valueOf(in.readLong(), scale)
            : new BigDecimal(new BigInteger(Codec.readBytes(in)), scale);
    long events = in.readLong();
    byte[] state = (flags & HAS_STATE) == 0 ? null : Codec.readBytes(in);
    return new Partial(window, Aggregate.ofStored(counter.aggregation(), value, events, state));
  }
}
