package dev.tally.commit.state;

import dev.tally.commit.ErasedKey;
import dev.tally.commit.Sweep;
import dev.tally.commit.SweptGroups;
import dev.tally.counter.KeyPattern;
import dev.tally.store.KeyGroups;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** What erasures add to version 2 of the {@link OwnerFormat}. */
final class ErasureCodecs {
  private ErasureCodecs() {}

  record SweepV2() implements Codec<Sweep> {
    @Override
    public void write(Sweep sweep, DataOutput out) throws IOException {
      out.writeLong(sweep.erasureId());
      out.writeInt(sweep.counterId());
      out.writeBoolean(sweep.hasLines());
      Codec.writeText(sweep.keys().text(), out);
      writeGroups(sweep.groups(), out);
    }

    @Override
    public Sweep read(DataInput in) throws IOException {
      return new Sweep(
          in.readLong(),
          in.readInt(),
          in.readBoolean(),
          KeyPattern.parse(Codec.readText(in)),
          readGroups(in));
    }
  }

  record SweptV2() implements Codec<SweptGroups> {
    @Override
    public void write(SweptGroups swept, DataOutput out) throws IOException {
      writeGroups(swept.groups(), out);
      out.writeLong(swept.erasureId());
    }

    @Override
    public SweptGroups read(DataInput in) throws IOException {
      return new SweptGroups(readGroups(in), in.readLong());
    }
  }

  record ErasedKeyV2() implements Codec<ErasedKey> {
    @Override
    public void write(ErasedKey erased, DataOutput out) throws IOException {
      out.writeLong(erased.erasureId());
      out.writeInt(erased.counterId());
      Codec.writeText(erased.key(), out);
    }

    @Override
    public ErasedKey read(DataInput in) throws IOException {
      return new ErasedKey(in.readLong(), in.readInt(), Codec.readText(in));
    }
  }

  private static void writeGroups(KeyGroups groups, DataOutput out) throws IOException {
    out.writeShort(groups.first());
    out.writeShort(groups.last());
  }

  private static KeyGroups readGroups(DataInput in) throws IOException {
    return new KeyGroups(in.readShort(), in.readShort());
  }
}
