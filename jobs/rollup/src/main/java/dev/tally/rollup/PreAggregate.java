package dev.tally.rollup;

import dev.tally.commit.Partial;
import dev.tally.commit.Windows;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Folds partials before the shuffle, so that a hot key sends its owner one record for each barrier.
 * It empties itself ahead of every barrier, and so has no state.
 */
final class PreAggregate extends AbstractStreamOperator<Partial>
    implements OneInputStreamOperator<Partial, Partial> {
  private static final long MAX_BYTES = 16 << 20;

  private transient Windows windows;

  @Override
  public void open() {
    windows = new Windows();
  }

  @Override
  public void processElement(StreamRecord<Partial> element) {
    windows.add(element.getValue());
    if (windows.weight() > MAX_BYTES) {
      flush();
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    flush();
  }

  private void flush() {
    for (Partial partial : windows.partials()) {
      output.collect(new StreamRecord<>(partial));
    }
    windows.clear();
  }
}
