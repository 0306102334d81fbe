package dev.tally.bench;

import dev.tally.settings.Settings;
import java.io.IOException;
import java.util.List;

/** The contenders of the write path. */
enum WriterKind {
  TALLY("Tally"),
  TALLY_WITH_MANY_COUNTERS("Tally, 1,000 counters"),
  STOCK("Stock writer"),
  CEILING("Ceiling");

  private final String label;

  WriterKind(String label) {
    this.label = label;
  }

  boolean isTally() {
    return this == TALLY || this == TALLY_WITH_MANY_COUNTERS;
  }

  Contender jvm(BenchServers rig) throws IOException {
    return isTally()
        ? rig.contender("Tally writer", "driver", "dev.tally.bench.serve.TallyWriter")
        : rig.contender(label, "stock-writer", "dev.tally.bench.stock.StockWriter");
  }

  List<String> counters() {
    return Events.counters(this == TALLY_WITH_MANY_COUNTERS ? 1_000 : 3);
  }

  WriteJob job(BenchServers rig, Tables tables, Settings settings) throws IOException {
    return isTally()
        ? new TallyJob(jvm(rig), tables, settings)
        : new StockSubmission(jvm(rig), tables, settings, this == CEILING);
  }

  @Override
  public String toString() {
    return label;
  }
}
