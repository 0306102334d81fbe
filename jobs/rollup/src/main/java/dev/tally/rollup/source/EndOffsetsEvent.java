package dev.tally.rollup.source;

import dev.tally.store.OffsetRange;
import dev.tally.store.SourcePartition;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * Where every partition stood just after a Unix second. A reader gets it after the partitions that
 * it lists are assigned, so passing these ends means being complete through that second.
 */
record EndOffsetsEvent(long atSecond, Map<SourcePartition, OffsetRange> offsetRanges)
    implements SourceEvent {}
