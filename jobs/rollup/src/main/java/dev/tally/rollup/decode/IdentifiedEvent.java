package dev.tally.rollup.decode;

import dev.tally.commit.Partial;
import dev.tally.commit.state.Codec;
import dev.tally.commit.state.PartialCodec;
import dev.tally.rollup.serde.CodecType;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;

/** An event that has an id, on its way to dedupe: a partial for each increment, in their order. */
public record IdentifiedEvent(String identity, List<Partial> partials) {
  static final TypeInformation<IdentifiedEvent> TYPE =
      new CodecType<>(IdentifiedEvent.class, IdentifiedCodec.INSTANCE);

  private enum IdentifiedCodec implements Codec<IdentifiedEvent> {
    INSTANCE;

    @Override
    public void write(IdentifiedEvent event, DataOutput out) throws IOException {
      Codec.writeText(event.identity(), out);
      PartialCodec.INSTANCE.writeAll(event.partials(), out);
    }

    @Override
    public IdentifiedEvent read(DataInput in) throws IOException {
      return new IdentifiedEvent(Codec.readText(in), PartialCodec.INSTANCE.readAll(in));
    }
  }
}
