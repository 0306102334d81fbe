package dev.tally.bench;

import static dev.tally.bench.Workload.ONE_KEY;
import static java.util.Comparator.comparingLong;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.bench.TrueTotals.StoredLine;
import dev.tally.bench.contender.Message;
import dev.tally.store.LedgerBlock;
import dev.tally.store.LedgerPage;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One itemized key that takes every event: its rate, its partitions, and the listing of its lines.
 */
final class HotLedger {
  private static final int LEAST_RATE = 10_000;
  private static final int FIRST_PAGES = 20;
  private static final int PAGE_LINES = 100;
  private static final String HEADER = "time,id,source,value,kind,eventTime";

  private record PartitionSize(long rows, long lines, long blockBytes) {
    static PartitionSize of(LedgerBlock block) {
      return new PartitionSize(1, block.lines().size(), block.bytes().length);
    }

    PartitionSize plus(PartitionSize more) {
      return new PartitionSize(rows + more.rows, lines + more.lines, blockBytes + more.blockBytes);
    }
  }

  private final BenchServers rig;
  private final WriteRuns runs;

  HotLedger(BenchServers rig, WriteRuns runs) {
    this.rig = rig;
    this.runs = runs;
  }

  /** The last run's lines are the ones that are weighed and listed. */
  void run(Report report) throws Exception {
    List<Drain> drains = new ArrayList<>();
    while (drains.size() < rig.options.repeats - 1) {
      drains.add(runs.drain(WriterKind.TALLY_ITEMIZED, ONE_KEY));
    }
    runs.run(
        WriterKind.TALLY_ITEMIZED,
        ONE_KEY,
        warm -> {
          drains.add(runs.time(warm, ONE_KEY, 0, ONE_KEY.events(rig.options)));
          Repeats rates = Repeats.of(drains, Drain::rate);
          report.judge(
              "One hot itemized key, with ids",
              rates.text() + " events/s",
              "-",
              "%,.0f".formatted(rates.median()),
              "≥ %,d".formatted(LEAST_RATE),
              rates.median() >= LEAST_RATE);
          weigh(report);
          list(warm, report);
          return Optional.of(rates);
        });
  }

  private void weigh(Report report) throws Exception {
    Tables tables = runs.tables();
    Map<LedgerPage, PartitionSize> partitions = new HashMap<>();
    tables
        .blocks()
        .forEach(
            row ->
                partitions.merge(row.page(), PartitionSize.of(row.block()), PartitionSize::plus));
    PartitionSize largest =
        Collections.max(
            partitions.values(),
            comparingLong(PartitionSize::lines).thenComparingLong(PartitionSize::blockBytes));
    // Only then is each partition in one file.
    StoreFiles.compactedBytes(rig, tables.keyspace, "lines");
    report.judge(
        "The largest of its %,d partitions of lines".formatted(partitions.size()),
        "%,d rows, with %.1f MB of blocks".formatted(largest.rows, largest.blockBytes / 1e6),
        StoreFiles.largestPartitionBytes(rig, tables.keyspace, "lines")
            .map(bytes -> "By the store's measure: at most %.1f MB".formatted(bytes / 1e6))
            .orElse("-"),
        "%,d lines".formatted(largest.lines),
        "≤ %,d".formatted(LedgerPage.MAX_LINES),
        largest.lines <= LedgerPage.MAX_LINES);
  }

  private void list(WriteRuns.Warm warm, Report report) throws Exception {
    RunningReader reader =
        new RunningReader(
            rig,
            ReaderKind.TALLY.jvm(rig),
            Message.named("start")
                .with("settings", rig.file(warm.settings()))
                .with("stock", false)
                .with("bypassCache", rig.isScylla()));
    ServiceCalls service = new ServiceCalls(reader.port);
    String key = Events.timed(ONE_KEY, 0, 0, warm.totals()).busiestKey();
    // The first export warms the reader up.
    linesPerSecond(service, key, warm.totals());
    List<Double> rates = new ArrayList<>();
    while (rates.size() < rig.options.repeats) {
      Meter meter = new Meter(rig, reader.jvm, "lines-export");
      double rate = linesPerSecond(service, key, warm.totals());
      meter.end("%,.0f lines/s exported".formatted(rate));
      rates.add(rate);
    }
    List<Double> millis = new ArrayList<>();
    while (millis.size() < FIRST_PAGES) {
      millis.add(firstPageMillis(service, key));
    }
    reader.jvm.ask("stop");
    report.note(
        "The first %d lines of its busy quarter hour".formatted(PAGE_LINES),
        new Repeats(millis).text(1) + " ms",
        "-",
        "-");
    report.note(
        "Export of its %,d lines".formatted(warm.totals().increments()),
        new Repeats(rates).text() + " lines/s",
        "-",
        "-");
  }

  private static double firstPageMillis(ServiceCalls service, String key)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    JsonNode page = service.get("/v1/lines?key=" + key + "&fromTime=" + ONE_KEY.start());
    double millis = (System.nanoTime() - began) / 1e6;
    if (page.path("lines").size() != PAGE_LINES || !page.hasNonNull("next")) {
      throw new IllegalStateException("A first page of lines is not full, or has no next: " + page);
    }
    return millis;
  }

  /** The check is on the clock, since the lines are never held. */
  private static double linesPerSecond(ServiceCalls service, String key, TrueTotals totals)
      throws IOException, InterruptedException {
    long began = System.nanoTime();
    try (BufferedReader csv = service.stream("/v1/lines?key=" + key + "&format=csv")) {
      String header = csv.readLine();
      if (!HEADER.equals(header)) {
        throw new IllegalStateException("An export of lines has the header " + header + ".");
      }
      totals.checkLines(
          "The reader",
          csv.lines()
              .map(row -> row.split(",", -1))
              .map(
                  cells ->
                      new StoredLine(
                          key,
                          Instant.parse(cells[0]).getEpochSecond(),
                          new BigDecimal(cells[3]))));
    }
    return totals.increments() / ((System.nanoTime() - began) / 1e9);
  }
}
