package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import dev.tally.bucket.Grain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Cold reads over the same history under each compaction strategy. The history is written a few
 * days at a time with a flush after each, so a key's rows start out in several files, as in
 * service.
 */
record Compaction(BenchServers rig, Readers readers) {
  private static final List<String> STRATEGIES = List.of("Leveled", "SizeTiered");
  private static final int FLUSHES = 6;

  void run(Report report) throws Exception {
    ReadHistory history = ReadHistory.cold(Math.max(500, rig.options.scaled(3_000)));
    List<CheckedCall> calls = CheckedCall.cold(history, CheckedCall.BATCH);
    Map<String, Tables> tables = new HashMap<>();
    Map<String, String> loads = new HashMap<>();
    for (String strategy : STRATEGIES) {
      Tables own = new Tables(rig, false);
      rig.cql()
          .execute(
              "ALTER TABLE %s.buckets WITH compaction = {'class': '%sCompactionStrategy'}"
                  .formatted(own.keyspace, strategy));
      tables.put(strategy, own);
      loads.put(strategy, load(history, own));
    }
    Map<String, Repeats> rates =
        Repeats.interleaved(
            STRATEGIES,
            rig.options.repeats,
            strategy -> {
              RunningReader tally =
                  readers.start(
                      ReaderKind.TALLY, requireNonNull(tables.get(strategy)), calls, true);
              Meter meter = new Meter(rig, tally.jvm, "compaction-" + strategy);
              double rate = tally.capacity(calls, 2);
              meter.end("%,.0f lookups/s, %s".formatted(rate, strategy));
              return rate;
            });
    Repeats leveled = requireNonNull(rates.get("Leveled"));
    Repeats tiered = requireNonNull(rates.get("SizeTiered"));
    report.note(
        "Leveled compaction, saturated",
        leveled.text() + " lookups/s",
        "Size-tiered: " + tiered.text(),
        "%.2f×".formatted(leveled.median() / tiered.median()));
    report.note(
        "Writing and compacting that data",
        requireNonNull(loads.get("Leveled")),
        "Size-tiered: " + loads.get("SizeTiered"),
        "-");
  }

  private String load(ReadHistory history, Tables tables) throws Exception {
    HistoryLoader loader = new HistoryLoader(rig, tables);
    long first = Grain.DAY.floor(ReadHistory.NOW - ReadHistory.MONTH);
    long width = ReadHistory.MONTH / FLUSHES;
    long began = System.nanoTime();
    Optional<Integer> files = Optional.empty();
    for (int i = 0; i < FLUSHES; i++) {
      loader.loadTally(
          history, first + i * width, i == FLUSHES - 1 ? Long.MAX_VALUE : first + (i + 1) * width);
      files = StoreFiles.settle(rig, tables.keyspace);
    }
    return "%.1f s".formatted((System.nanoTime() - began) / 1e9)
        + files.map(count -> ", SSTables: " + count).orElse(", not flushed");
  }
}
