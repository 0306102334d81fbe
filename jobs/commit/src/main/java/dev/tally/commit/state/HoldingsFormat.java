package dev.tally.commit.state;

import dev.tally.commit.intake.Deadline;
import dev.tally.commit.intake.Holding;
import dev.tally.commit.intake.Item;
import dev.tally.commit.intake.RecordOrigin;
import dev.tally.json.Decimals;
import dev.tally.json.StoredFormat;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;

/**
 * An id's holdings in savepoints. There is one for each itemized event, so the usual one is small.
 */
public final class HoldingsFormat {
  private static final int VERSION = 1;

  private static final int CARRIED = 1;
  private static final int AFTER_ERASURE = 2;
  private static final int CLOSED = 4;
  private static final int CORRECTED = 8;

  private HoldingsFormat() {}

  public static byte[] write(List<Holding> holdings) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);
    DataOutput out = new DataOutputStream(bytes);
    out.writeByte(VERSION);
    new HoldingV1().writeAll(holdings, out);
    return bytes.toByteArray();
  }

  public static List<Holding> read(byte[] bytes) throws IOException {
    DataInput in = Codec.input(bytes);
    StoredFormat.check("The state of an itemized event", in.readByte(), VERSION);
    return new HoldingV1().readAll(in);
  }

  private record HoldingV1() implements Codec<Holding> {
    @Override
    public void write(Holding held, DataOutput out) throws IOException {
      RecordOrigin correction = held.correctedBy();
      int flags =
          (held.second() == held.eventTime() ? 0 : CARRIED)
              | (held.afterErasure() == 0 ? 0 : AFTER_ERASURE)
              | (held.first().closingId() == 0 ? 0 : CLOSED)
              | (correction == null ? 0 : CORRECTED);
      out.writeByte(flags);
      out.writeLong(held.eventTime());
      out.writeInt(held.counterId());
      out.writeLong(held.since());
      new ItemV1().writeAll(held.items(), out);
      if ((flags & CARRIED) != 0) {
        out.writeLong(held.second());
      }
      if ((flags & AFTER_ERASURE) != 0) {
        out.writeLong(held.afterErasure());
      }
      if ((flags & CLOSED) != 0) {
        new DeadlineV1().write(held.first(), out);
      }
      if (correction != null) {
        new OriginV1().write(correction, out);
      }
    }

    @Override
    public Holding read(DataInput in) throws IOException {
      int flags = in.readByte();
      long eventTime = in.readLong();
      return new Holding(
          in.readInt(),
          in.readLong(),
          new ItemV1().readAll(in),
          (flags & CARRIED) == 0 ? eventTime : in.readLong(),
          eventTime,
          (flags & AFTER_ERASURE) == 0 ? 0 : in.readLong(),
          (flags & CLOSED) == 0 ? Deadline.NONE : new DeadlineV1().read(in),
          (flags & CORRECTED) == 0 ? null : new OriginV1().read(in));
    }
  }

  record ItemV1() implements Codec<Item> {
    @Override
    public void write(Item item, DataOutput out) throws IOException {
      out.writeUTF(item.key());
      Decimals.write(item.value(), out);
    }

    @Override
    public Item read(DataInput in) throws IOException {
      return new Item(in.readUTF(), Decimals.read(in));
    }
  }

  record DeadlineV1() implements Codec<Deadline> {
    @Override
    public void write(Deadline deadline, DataOutput out) throws IOException {
      out.writeLong(deadline.closingId());
      out.writeLong(deadline.before());
      out.writeBoolean(deadline.carries());
    }

    @Override
    public Deadline read(DataInput in) throws IOException {
      return new Deadline(in.readLong(), in.readLong(), in.readBoolean());
    }
  }

  record OriginV1() implements Codec<RecordOrigin> {
    @Override
    public void write(RecordOrigin origin, DataOutput out) throws IOException {
      out.writeUTF(origin.partition());
      out.writeLong(origin.offset());
    }

    @Override
    public RecordOrigin read(DataInput in) throws IOException {
      return new RecordOrigin(in.readUTF(), in.readLong());
    }
  }
}
