package dev.tally.rollup;

import dev.tally.commit.Partial;
import dev.tally.commit.Position;
import dev.tally.kafka.RejectedEvent;
import dev.tally.model.Increment;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** The types that travel between operators. Checkpoints are aligned, so none is ever stored. */
final class Wire {
  static final TypeInformation<Chunk> CHUNK = new CodecType<>(Chunk.class, new Chained<>());
  static final TypeInformation<Increment> INCREMENT =
      new CodecType<>(Increment.class, new Chained<>());
  static final TypeInformation<Partial> PARTIAL =
      new CodecType<>(Partial.class, PartialCodec.INSTANCE);
  static final TypeInformation<Identified> IDENTIFIED =
      new CodecType<>(Identified.class, IdentifiedCodec.INSTANCE);
  static final TypeInformation<Share> SHARE = new CodecType<>(Share.class, ShareCodec.INSTANCE);
  static final TypeInformation<RejectedEvent> REJECTED =
      new CodecType<>(RejectedEvent.class, RejectedCodec.INSTANCE);

  private Wire() {}

  /** For what passes only between operators of one task. */
  private record Chained<T>() implements Codec<T>, Serializable {
    private static final String UNCHAINED = "The decoder must be chained to its neighbours";

    @Override
    public void write(T value, DataOutput out) throws IOException {
      throw new IOException(UNCHAINED);
    }

    @Override
    public T read(DataInput in) throws IOException {
      throw new IOException(UNCHAINED);
    }
  }

  private enum IdentifiedCodec implements Codec<Identified> {
    INSTANCE;

    @Override
    public void write(Identified event, DataOutput out) throws IOException {
      Codec.writeText(event.identity(), out);
      PartialCodec.INSTANCE.writeAll(event.partials(), out);
    }

    @Override
    public Identified read(DataInput in) throws IOException {
      return new Identified(Codec.readText(in), PartialCodec.INSTANCE.readAll(in));
    }
  }

  private enum ShareCodec implements Codec<Share> {
    INSTANCE;

    @Override
    public void write(Share share, DataOutput out) throws IOException {
      out.writeInt(share.decoder());
      Codec.writeText(share.position().toJson(), out);
      out.writeBoolean(share.behind());
    }

    @Override
    public Share read(DataInput in) throws IOException {
      return new Share(in.readInt(), Position.fromJson(Codec.readText(in)), in.readBoolean());
    }
  }

  private enum RejectedCodec implements Codec<RejectedEvent> {
    INSTANCE;

    @Override
    public void write(RejectedEvent reject, DataOutput out) throws IOException {
      Codec.writeText(reject.code(), out);
      Codec.writeText(reject.message(), out);
      Codec.writeText(reject.origin(), out);
      out.writeBoolean(reject.counter() != null);
      if (reject.counter() != null) {
        Codec.writeText(reject.counter(), out);
      }
      Codec.writeBytes(reject.event(), out);
      out.writeBoolean(reject.truncated());
    }

    @Override
    public RejectedEvent read(DataInput in) throws IOException {
      return new RejectedEvent(
          Codec.readText(in),
          Codec.readText(in),
          Codec.readText(in),
          in.readBoolean() ? Codec.readText(in) : null,
          Codec.readBytes(in),
          in.readBoolean());
    }
  }
}
