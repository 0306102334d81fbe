package dev.tally.rollup.source;

import dev.tally.rollup.Run;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** The counted topics. {@code docs/design.md} says why this is not Flink's {@code KafkaSource}. */
public record EventSource(Run run) implements Source<Chunk, Cursor, Discovered> {
  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Chunk, Cursor> createReader(SourceReaderContext context) {
    return new EventReader(run, context.metricGroup().getIOMetricGroup().getNumRecordsInCounter());
  }

  @Override
  public SplitEnumerator<Cursor, Discovered> createEnumerator(
      SplitEnumeratorContext<Cursor> context) {
    return restoreEnumerator(context, Discovered.NOTHING);
  }

  @Override
  public SplitEnumerator<Cursor, Discovered> restoreEnumerator(
      SplitEnumeratorContext<Cursor> context, Discovered state) {
    return new PartitionFinder(run, context, state);
  }

  @Override
  public SimpleVersionedSerializer<Cursor> getSplitSerializer() {
    return SourceFormat.CURSOR;
  }

  @Override
  public SimpleVersionedSerializer<Discovered> getEnumeratorCheckpointSerializer() {
    return SourceFormat.DISCOVERED;
  }
}
