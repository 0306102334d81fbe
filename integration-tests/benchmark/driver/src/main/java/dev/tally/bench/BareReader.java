package dev.tally.bench;

import dev.tally.bench.contender.Message;
import java.io.IOException;

/** A warm {@link BareReadService}, as the driver sees it. */
final class BareReader {
  /** As many as Tally has under way when it is saturated. */
  private static final int SATURATING_QUERIES =
      RunningReader.SATURATING_REQUESTS * CheckedCall.BATCH;

  private static final int WARMING_QUERIES = 2;

  private final BenchServers rig;
  private final Contender jvm;

  BareReader(BenchServers rig, Message start) throws IOException {
    this.rig = rig;
    jvm = ReaderKind.BARE.jvm(rig);
    jvm.ask("stop");
    jvm.ask(start);
    ReadWarmUp.run(
        rig,
        jvm,
        () -> {
          read(SATURATING_QUERIES, 1);
          read(WARMING_QUERIES, 2);
        });
  }

  /** Lookups a second when saturated. No limit on latency holds it back. */
  double topRate(String name) throws IOException {
    Meter meter = new Meter(rig, jvm, name);
    double rate = read(SATURATING_QUERIES, 2);
    meter.end("%,.0f lookups/s".formatted(rate));
    return rate;
  }

  private double read(int atOnce, double seconds) throws IOException {
    long millis = Math.round(1_000 * rig.options.seconds(seconds));
    return jvm.ask(Message.named("status").with("atOnce", atOnce).with("millis", millis))
        .number("lookupsPerSecond");
  }
}
