package dev.tally.bench;

import dev.tally.bench.contender.Message;
import dev.tally.stack.FolderWrites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The bytes that an event adds to the store's files and to Flink's state, with plain counters and
 * with itemized ones. Both get the same events, whose ids are UUIDs as text.
 */
final class LedgerSizing {
  private static final String[] TABLES = {"buckets", "counter_keys", "lines"};

  /** In bytes. A user's own store is not weighed, and has NaN. */
  private record Footprint(double store, double state) {}

  private final BenchServers rig;
  private final WriteRuns runs;

  LedgerSizing(BenchServers rig, WriteRuns runs) {
    this.rig = rig;
    this.runs = runs;
  }

  void run(Report report) throws Exception {
    compare(report, "an event on one hot key", Workload.ONE_KEY);
    compare(report, "a payment, on three counters", Workload.PAYMENTS);
  }

  private void compare(Report report, String event, Workload workload) throws Exception {
    Footprint plain = ofAnEvent(WriterKind.TALLY, workload);
    Footprint itemized = ofAnEvent(WriterKind.TALLY_ITEMIZED, workload);
    if (!Double.isNaN(plain.store)) {
      note(report, "The store's bytes for " + event, itemized.store, plain.store);
    }
    note(report, "Flink's bytes for " + event, itemized.state, plain.state);
  }

  private static void note(Report report, String title, double itemized, double plain) {
    report.note(
        title,
        "Itemized: %,.0f".formatted(itemized),
        "Plain: %,.0f".formatted(plain),
        "%+,.0f bytes".formatted(itemized - plain));
  }

  /** What the warm-up left is taken off, and repeats do not count as events. */
  private Footprint ofAnEvent(WriterKind writer, Workload workload) throws Exception {
    return runs.run(
            writer,
            workload,
            warm -> {
              long earlier = warm.totals().increments();
              Footprint before = weigh(warm);
              runs.time(warm, workload, 0, workload.events(rig.options));
              Footprint after = weigh(warm);
              double events =
                  (warm.totals().increments() - earlier) / (double) workload.shape.rules.size();
              return Optional.of(
                  new Footprint(
                      (after.store - before.store) / events,
                      (after.state - before.state) / events));
            })
        .orElseThrow();
  }

  /** The store goes first, which gives the job time to drop the batch that it has just stored. */
  private Footprint weigh(WriteRuns.Warm warm) throws Exception {
    double store =
        StoreFiles.compactedBytes(rig, runs.tables().keyspace, TABLES)
            .map(Long::doubleValue)
            .orElse(Double.NaN);
    Path savepoint = rig.work.resolve("savepoint");
    warm.jvm().ask(Message.named("save").with("folder", savepoint.toUri()));
    try (Stream<Path> paths = Files.walk(savepoint)) {
      return new Footprint(
          store,
          paths.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum());
    } finally {
      FolderWrites.delete(savepoint);
    }
  }
}
