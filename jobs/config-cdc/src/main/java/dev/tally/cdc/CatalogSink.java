package dev.tally.cdc;

import dev.tally.counter.CounterRecord;
import dev.tally.kafka.CatalogWriter;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Counter;

/** Appends records one by one, so that none can land without those before it. */
record CatalogSink(Settings.Kafka kafka) implements Sink<String> {
  @Override
  public SinkWriter<String> createWriter(WriterInitContext context) {
    CatalogWriter topic = new CatalogWriter(kafka);
    Counter sent = context.metricGroup().getNumRecordsSendCounter();
    return new SinkWriter<>() {
      @Override
      public void write(String record, Context unused) throws IOException, InterruptedException {
        try {
          topic.write(CounterRecord.fromJson(record));
        } catch (ExecutionException e) {
          throw new IOException("Kafka did not take a counter's record", e);
        }
        sent.inc();
      }

      @Override
      public void flush(boolean endOfInput) {}

      @Override
      public void close() {
        topic.close();
      }
    };
  }
}
