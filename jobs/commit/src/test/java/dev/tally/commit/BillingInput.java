package dev.tally.commit;

import dev.tally.commit.BillingLog.Sent;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.event.EventDecoder;
import dev.tally.store.KeyGroups;
import dev.tally.store.SourcePartition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A billing story's topics. What is sent between a request and a reader's hearing of it may go
 * either way, so this notes what the reader knew when it last read each record.
 */
final class BillingInput implements ModelInput {
  /** How a counter last got a record. A failover undoes a read, and the next one replaces it. */
  record Read(long configVersion, boolean byBackfill) {}

  private static final List<Integer> GROUPS =
      IntStream.rangeClosed(1, BillingCounters.LATECOMER)
          .boxed()
          .flatMap(
              id ->
                  BillingLog.CUSTOMERS.stream()
                      .flatMap(
                          c -> BillingLog.PLANS.stream().map(p -> BillingOracle.key(id, c, p))))
          .map(ModelLog::groupOf)
          .distinct()
          .toList();

  private final Timeline time;
  private final BillingLog log;
  private final BillingCounters counters;
  private final Map<List<Integer>, Read> reads = new HashMap<>();
  private final Map<Long, EventDecoder> decoders = new HashMap<>();

  BillingInput(Timeline time) {
    this.time = time;
    log = new BillingLog(time);
    counters = new BillingCounters(time);
  }

  BillingLog log() {
    return log;
  }

  BillingCounters counters() {
    return counters;
  }

  EventDecoder decoder(Catalog catalog) {
    return decoders.computeIfAbsent(catalog.version(), version -> new EventDecoder(catalog, null));
  }

  void noteRead(Sent sent, Catalog catalog, ReplayShares replayed) {
    for (Counter counter : catalog.counters()) {
      if (replayed == null || replayed.gives(counter.id(), sent.offset())) {
        // Only the latecomer backfills, and it is never deleted.
        boolean byBackfill = replayed != null && counter.id() == BillingCounters.LATECOMER;
        reads.put(List.of(counter.id(), sent.number()), new Read(catalog.version(), byBackfill));
      }
    }
  }

  Read read(int counterId, Sent sent) {
    return reads.get(List.of(counterId, sent.number()));
  }

  @Override
  public Catalog catalog() {
    return counters.catalog();
  }

  @Override
  public long endOffset(SourcePartition partition) {
    return log.records(partition).size();
  }

  @Override
  public List<Integer> groupsInUse(KeyGroups among) {
    return GROUPS.stream().filter(among::contains).toList();
  }

  @Override
  public boolean startsSlowly() {
    return time.fault(50);
  }

  @Override
  public Stages start(ModelCheckpoint from, Consumer<Partial> toOwner) {
    return new BillingStages(time, this, from, toOwner);
  }
}
