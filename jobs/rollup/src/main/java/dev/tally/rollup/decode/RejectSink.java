package dev.tally.rollup.decode;

import dev.tally.commit.state.Codec;
import dev.tally.kafka.RejectWriter;
import dev.tally.kafka.RejectedEvent;
import dev.tally.rollup.serde.CodecType;
import dev.tally.settings.Settings;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Writes rejects at least once: Flink flushes it before each barrier. */
public record RejectSink(Settings.Kafka kafka) implements Sink<RejectedEvent> {
  static final TypeInformation<RejectedEvent> INPUT =
      new CodecType<>(RejectedEvent.class, RejectedCodec.INSTANCE);

  @Override
  public SinkWriter<RejectedEvent> createWriter(WriterInitContext context) {
    RejectWriter writer = new RejectWriter(kafka);
    return new SinkWriter<>() {
      @Override
      public void write(RejectedEvent reject, Context unused) throws IOException {
        writer.write(reject);
      }

      @Override
      public void flush(boolean endOfInput) throws IOException {
        writer.flush();
      }

      @Override
      public void close() {
        writer.close();
      }
    };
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
