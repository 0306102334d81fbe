package dev.tally.cdc;

import dev.tally.counter.CounterRecord;
import dev.tally.counter.Erasure;
import dev.tally.kafka.SoleCatalogWriter;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * Appends records one by one, so that none can land without those before it.
 *
 * @param author names what this job follows, to other config jobs
 */
record CatalogSink(Settings.Kafka kafka, String author) implements Sink<Publication> {
  @Override
  public SinkWriter<Publication> createWriter(WriterInitContext context) {
    Writer writer = new Writer(new SoleCatalogWriter(kafka, author), context);
    writer.watchAt(0);
    return writer;
  }

  /** Flink makes all calls on the task's thread, those of timers too. */
  private static final class Writer implements SinkWriter<Publication> {
    private final SoleCatalogWriter topic;
    private final ProcessingTimeService timers;
    private final Counter sent;

    Writer(SoleCatalogWriter topic, WriterInitContext context) {
      this.topic = topic;
      timers = context.getProcessingTimeService();
      sent = context.metricGroup().getNumRecordsSendCounter();
    }

    void watchAt(long millis) {
      var unused =
          timers.registerTimer(
              millis,
              due -> {
                try {
                  topic.watch();
                } catch (SoleCatalogWriter.Outranked e) {
                  throw forGood(e);
                }
                watchAt(
                    timers.getCurrentProcessingTime()
                        + SoleCatalogWriter.WATCH_INTERVAL.toMillis());
              });
    }

    @Override
    public void write(Publication record, Context unused) throws IOException, InterruptedException {
      try {
        if (record.isErasure()) {
          topic.write(Erasure.fromJson(record.json()));
        } else {
          topic.write(CounterRecord.fromJson(record.json()));
        }
      } catch (ExecutionException e) {
        throw new IOException("Kafka did not take a record of the counters topic", e);
      } catch (SoleCatalogWriter.Outranked e) {
        throw forGood(e);
      }
      sent.inc();
    }

    /** A job that kept asking would take the topic over at the right job's first outage. */
    private static RuntimeException forGood(SoleCatalogWriter.Outranked cause) {
      return new SuppressRestartsException(cause);
    }

    @Override
    public void flush(boolean endOfInput) {}

    @Override
    public void close() {
      topic.close();
    }
  }
}
