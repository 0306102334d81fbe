package dev.tally.rollup.commit;

import dev.tally.commit.OpenWindows;
import dev.tally.commit.Partial;
import java.io.Serializable;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Folds increments or partials before the shuffle, so that a hot key sends its owner one record for
 * each barrier. It empties itself ahead of every barrier, and so has no state. A partial held past
 * one would be behind the checkpointed offsets and in no checkpoint, and a crash would lose it.
 */
public final class PreAggregateOperator<T> extends AbstractStreamOperator<Partial>
    implements OneInputStreamOperator<T, Partial> {
  private static final long MAX_BYTES = 16 << 20;

  public interface Fold<T> extends Serializable {
    void into(OpenWindows windows, T input);
  }

  private final Fold<T> fold;
  private transient OpenWindows windows;

  public PreAggregateOperator(Fold<T> fold) {
    this.fold = fold;
  }

  @Override
  public void open() {
    windows = new OpenWindows();
  }

  @Override
  public void processElement(StreamRecord<T> element) {
    fold.into(windows, element.getValue());
    if (windows.heapBytes() > MAX_BYTES) {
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
