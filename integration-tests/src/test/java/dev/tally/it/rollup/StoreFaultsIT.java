package dev.tally.it.rollup;

import static dev.tally.counter.Aggregation.SUM;
import static dev.tally.it.rollup.Pipeline.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.bucket.Grain;
import dev.tally.it.Servers;
import dev.tally.it.query.Relay;
import dev.tally.it.query.Service;
import dev.tally.it.rollup.Pipeline.Job;
import dev.tally.kafka.CatalogFollower;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.JobStatus;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The job outwaits a store that is cut off or says no, and its totals are exact afterwards. */
class StoreFaultsIT {
  private static final int KEYS = 2_000;

  /** By default just longer than the job's timeout for a query. */
  private static final Duration CUT = Duration.ofSeconds(Long.getLong("tally.faultSeconds", 12));

  @AutoClose private Pipeline pipeline;
  private final Map<String, String> expected = new HashMap<>();

  @BeforeEach
  void define() throws Exception {
    pipeline = new Pipeline();
    pipeline.define(1, "{'name': 'n', 'template': 'n:{k}', 'aggregation': 'sum'}");
  }

  /**
   * Nothing is refused, and nothing arrives. What was sent meanwhile arrives when the link is back,
   * as TCP would send it again, and so after the job has given it up.
   */
  @Test
  void theLinkIsCutInMidCommit() throws Exception {
    try (Relay link = new Relay(Servers.store().port(), Relay.Mode.PASSING)) {
      Job job = pipeline.submit(2, null, pipeline.settings().with("store.port", link.port()));
      pipeline.drain();

      link.become(Relay.Mode.FROZEN);
      add(KEYS, 1);
      passUntilSomeKeysAreStored(link);
      add(KEYS, 10);
      await().during(CUT).atMost(CUT.plus(PATIENCE)).until(job::status, JobStatus.RUNNING::equals);
      assertThat(pipeline.totals(1, SUM, Grain.DAY)).hasSizeBetween(1, KEYS - 1);

      link.become(Relay.Mode.PASSING);
      add(KEYS, 100);
      pipeline.drain();
      assertThat(pipeline.totals(1, SUM)).isEqualTo(expected);
    }
  }

  @Test
  void aDroppedTableIsNamed() throws Exception {
    Settings settings = pipeline.settings().with("http.port", 0);
    try (CatalogFollower counters = CatalogFollower.start(settings.kafka());
        Service service = new Service(settings, counters)) {
      Job job = pipeline.submit(1, null);
      add(10, 1);
      pipeline.drain();
      List<String> backup =
          new ArrayList<>(Backup.take(pipeline.cql(), List.of("buckets")).inserts());
      backup.add(
          0, pipeline.cql().execute("DESCRIBE TABLE buckets").one().getString("create_statement"));

      String checkpoint;
      pipeline.cql().execute("DROP TABLE buckets");
      try {
        add(20, 10);
        service.awaitStall("The store refuses the rollup job", "buckets", "restore the keyspace");
        assertThat(service.get("/v1/count?key=n:0").body()).contains("buckets");

        // A job that starts now fails before its first commit, and still leaves word.
        checkpoint = job.kill();
        pipeline.cql().execute("DELETE FROM halt WHERE job = 'obstacle:STORE'");
        Job restarting = pipeline.submit(1, checkpoint);
        await()
            .atMost(PATIENCE)
            .until(() -> pipeline.cql().execute("SELECT reason FROM halt").one(), Objects::nonNull);
        restarting.kill();
      } finally {
        backup.forEach(pipeline.cql()::execute);
      }

      pipeline.submit(1, checkpoint);
      pipeline.drain();
      assertThat(pipeline.totals(1, SUM)).isEqualTo(expected);
      service.awaitRunning();
    }
  }

  /**
   * Reads and listings come first, in an order of the store's, so no fixed number of bytes would
   * do.
   */
  private void passUntilSomeKeysAreStored(Relay link) throws IOException {
    do {
      link.freezeAfter(20_000);
      await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5)).until(link::isFrozen);
    } while (pipeline.totals(1, SUM, Grain.DAY).isEmpty());
  }

  private void add(int keys, int value) throws Exception {
    List<String> events = new ArrayList<>();
    for (int key = 0; key < keys; key++) {
      events.add("{'key': 'n:%s', 'value': %s}".formatted(key, value));
      int before = Integer.parseInt(expected.getOrDefault("n:" + key, "0"));
      expected.put("n:" + key, String.valueOf(before + value));
    }
    pipeline.publishTo(pipeline.events(), events);
  }
}
