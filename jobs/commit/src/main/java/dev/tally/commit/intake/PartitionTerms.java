package dev.tally.commit.intake;

import static java.util.Objects.requireNonNull;

import dev.tally.commit.ReplayShares;
import dev.tally.counter.Catalog;
import dev.tally.counter.Closing;
import dev.tally.counter.Counter;
import dev.tally.counter.Late;
import dev.tally.store.SourcePartition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which closings and erasures of one catalog bind each record of one partition. That goes by the
 * record's offset and their cuts, and not by when the record is read. Not thread-safe.
 */
final class PartitionTerms {
  private final SourcePartition partition;
  private final Map<Integer, long[]> cutsByCounterId = new HashMap<>();

  /** The erasures that some record comes before, each by the first offset after it. */
  private final NavigableMap<Long, Long> erasureIds = new TreeMap<>();

  private final long lastErasureId;
  private long lastCut;

  PartitionTerms(SourcePartition partition, Catalog catalog) {
    this.partition = partition;
    lastErasureId = catalog.lastErasureId();
    for (Catalog.ErasureEntry entry : catalog.erasures()) {
      long cut = partition.offsetAt(entry.erasure().cut());
      if (cut > lastCut) {
        erasureIds.put(cut, entry.erasure().id());
        lastCut = cut;
      }
    }
  }

  SourcePartition partition() {
    return partition;
  }

  /**
   * The record came after every erasure up to this id. That is just below the first that it came
   * before, since this catalog may have forgotten some which the key's owner still has.
   */
  long afterErasure(long offset) {
    return offset >= lastCut
        ? lastErasureId
        : requireNonNull(erasureIds.higherEntry(offset)).getValue() - 1;
  }

  /** {@code replayed} is null for a live record. */
  Deadline deadline(Counter counter, long offset, @Nullable ReplayShares replayed) {
    List<Closing> closings = counter.definition().closings().all();
    if (closings.isEmpty()) {
      return Deadline.NONE;
    }
    long[] cuts =
        cutsByCounterId.computeIfAbsent(
            counter.id(),
            id -> closings.stream().mapToLong(one -> partition.offsetAt(one.cut())).toArray());
    for (int i = cuts.length - 1; i >= 0; i--) {
      Closing closing = closings.get(i);
      // March is billed, and then someone asks for a backfill. Its records lie below the cut, and
      // would change March. Nor are they carried: all history would land on the next bill.
      if (!closing.backfilled() && replayed != null && replayed.isBackfill(counter.id(), offset)) {
        return new Deadline(closing.id(), closing.before(), false);
      }
      if (offset >= cuts[i]) {
        return new Deadline(
            closing.id(), closing.before(), counter.definition().late() == Late.CARRY);
      }
    }
    return Deadline.NONE;
  }
}
