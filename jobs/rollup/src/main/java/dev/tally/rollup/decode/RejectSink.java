package dev.tally.rollup.decode;

import dev.tally.kafka.RejectWriter;
import dev.tally.kafka.RejectedEvent;
import dev.tally.settings.Settings;
import java.io.IOException;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Writes rejects at least once: Flink flushes it before each barrier. */
public record RejectSink(Settings.Kafka kafka) implements Sink<RejectedEvent> {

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
}
