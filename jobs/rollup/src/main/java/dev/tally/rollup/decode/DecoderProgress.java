package dev.tally.rollup.decode;

import dev.tally.commit.state.Codec;
import dev.tally.rollup.serde.CodecType;
import dev.tally.store.InputPosition;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/**
 * One decoder's position at a barrier, sent to every owner.
 *
 * @param behind whether more records wait for the decoder than it can read before the next barrier
 */
public record DecoderProgress(int decoder, InputPosition position, boolean behind) {
  static final TypeInformation<DecoderProgress> TYPE =
      new CodecType<>(DecoderProgress.class, ProgressCodec.INSTANCE);

  private enum ProgressCodec implements Codec<DecoderProgress> {
    INSTANCE;

    @Override
    public void write(DecoderProgress progress, DataOutput out) throws IOException {
      out.writeInt(progress.decoder());
      Codec.writeText(progress.position().toJson(), out);
      out.writeBoolean(progress.behind());
    }

    @Override
    public DecoderProgress read(DataInput in) throws IOException {
      return new DecoderProgress(
          in.readInt(), InputPosition.fromJson(Codec.readText(in)), in.readBoolean());
    }
  }
}
