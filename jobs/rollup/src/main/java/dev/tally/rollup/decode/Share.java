package dev.tally.rollup.decode;

import dev.tally.rollup.serde.Codec;
import dev.tally.rollup.serde.CodecType;
import dev.tally.store.Position;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * One decoder's position at a barrier, sent to every owner.
 *
 * @param behind whether more records wait for the decoder than it can read before the next barrier
 */
public record Share(int decoder, Position position, boolean behind) {
  static final TypeInformation<Share> TYPE = new CodecType<>(Share.class, ShareCodec.INSTANCE);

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
}
