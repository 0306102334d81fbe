package dev.tally.rollup.decode;

import dev.tally.kafka.RejectWriter;
import dev.tally.kafka.RejectedEvent;
import dev.tally.rollup.JobRun;
import dev.tally.rollup.ObstacleReporter;
import dev.tally.rollup.TopicLog;
import dev.tally.store.Obstacle;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/** Writes rejects at least once: Flink flushes it before each barrier. */
public record RejectSink(JobRun run, boolean watchesTopics) implements Sink<RejectedEvent> {
  @Override
  public SinkWriter<RejectedEvent> createWriter(WriterInitContext context) {
    ObstacleReporter obstacle = new ObstacleReporter(run, Obstacle.Kind.REJECTS);
    RejectWriter writer =
        new RejectWriter(run.settings().kafka(), obstacle::blocked, obstacle::cleared);
    // A writer waits in silence for a topic that is gone, so one task watches the topics.
    TopicLog topics =
        watchesTopics && context.getTaskInfo().getIndexOfThisSubtask() == 0
            ? new TopicLog(run.settings())
            : null;
    return new SinkWriter<>() {
      @Override
      public void write(RejectedEvent reject, Context unused) throws InterruptedException {
        writer.write(reject);
      }

      @Override
      public void flush(boolean endOfInput) throws InterruptedException {
        writer.flush();
      }

      @Override
      public void close() {
        try (topics;
            obstacle) {
          writer.close();
        }
      }
    };
  }
}
