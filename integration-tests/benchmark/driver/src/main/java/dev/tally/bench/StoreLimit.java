package dev.tally.bench;

import dev.tally.bench.contender.Message;
import dev.tally.settings.Settings;
import java.util.List;

/** Runs the {@link BareWriter} once, and checks what it wrote as if Tally had. */
final class StoreLimit {
  private static final long POLL_MILLIS = 100;

  private final BenchServers rig;
  private final Tables tables;

  StoreLimit(BenchServers rig, Tables tables) {
    this.rig = rig;
    this.tables = tables;
  }

  Drain drain(Workload workload) throws Exception {
    WriterKind writer = WriterKind.STORE_LIMIT;
    Contender jvm = writer.jvm(rig);
    Settings settings = rig.settings(tables.keyspace);
    int count = workload.events(rig.options);
    int warmUp = workload.warmUpEvents(rig.options, jvm);
    TrueTotals totals = new TrueTotals();
    Events.warmUp(workload, warmUp, count, totals).skipAll();
    Events.timed(workload, 0, count, totals).skipAll();
    tables.empty(List.of("buckets"));
    Message before =
        jvm.ask(
            Message.named("start")
                .with("settings", rig.file(settings))
                .with("workload", workload.name())
                .with("warmUp", warmUp)
                .with("events", count)
                .with(
                    "concurrency", settings.rollup().storeConcurrency() * rig.options.parallelism));
    StoreTraffic earlier = StoreTraffic.soFar(rig, tables, before);
    Meter meter = new Meter(rig, jvm, Drain.profileName(writer, workload));
    Message status = jvm.ask(Message.named("status").with("release", true));
    while (!status.has("nanos")) {
      Thread.sleep(POLL_MILLIS);
      status = jvm.ask("status");
    }
    Meter.Cost cost = meter.stop();
    StoreTraffic traffic = StoreTraffic.soFar(rig, tables, status).since(earlier);
    jvm.ask("stop");
    tables.checkBuckets(jvm.label, totals);
    return new Drain(writer, workload, count, status.number("nanos") / 1e9, 0, traffic, cost);
  }
}
