package dev.tally.rollup.decode;

import dev.tally.commit.Partial;
import dev.tally.rollup.serde.Codec;
import dev.tally.rollup.serde.CodecType;
import dev.tally.rollup.serde.PartialCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** An event that has an id, on its way to dedupe: one partial for each counter that it matched. */
public record Identified(String identity, List<Partial> partials) {
  static final TypeInformation<Identified> TYPE =
      new CodecType<>(Identified.class, IdentifiedCodec.INSTANCE);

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
}
