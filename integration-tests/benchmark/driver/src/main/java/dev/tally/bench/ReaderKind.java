package dev.tally.bench;

import java.io.IOException;

/** The contenders of the read path. */
enum ReaderKind {
  TALLY("Tally"),
  STOCK("Stock reader"),
  STOCK_WITH_REDIS("Stock reader with Redis"),
  BARE("Bare driver");

  static final String SERVICE = "dev.tally.bench.serve.ReadService";

  private final String label;

  ReaderKind(String label) {
    this.label = label;
  }

  Contender jvm(BenchServers rig) throws IOException {
    return rig.contender(
        this == TALLY ? "Tally reader" : label,
        "driver",
        this == BARE ? "dev.tally.bench.BareReadService" : SERVICE);
  }

  @Override
  public String toString() {
    return label;
  }
}
