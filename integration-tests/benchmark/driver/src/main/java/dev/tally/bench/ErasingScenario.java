package dev.tally.bench;

import static dev.tally.bench.UsageHistory.PRODUCTS;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.scylla.CqlCommitStore;
import dev.tally.scylla.StoreSession;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Erases single customers from counters with many keys, through the service, MySQL and both jobs.
 * One counter's keys begin with the customer, and the other's end with it.
 */
final class ErasingScenario {
  private static final int ACTIVE_ONE_IN = 50;

  /** Reads are the store's own count, from the request until the erasure is done. */
  private record ErasureCost(double seconds, long indexReads, long bucketReads) {}

  private final BenchServers rig;
  private final WholeStack stack;

  /** Of the customers who stay. */
  private final TrueTotals totals = new TrueTotals();

  private ErasingScenario(BenchServers rig, WholeStack stack) {
    this.rig = rig;
    this.stack = stack;
  }

  static void run(BenchServers rig, Report report) throws Exception {
    int customers = Math.max(rig.options.scaled(50_000), 2 * rig.options.repeats * ACTIVE_ONE_IN);
    List<UsageHistory> histories =
        List.of(
            new UsageHistory(1, "by_customer", customers, ACTIVE_ONE_IN, true),
            new UsageHistory(2, "by_product", customers, ACTIVE_ONE_IN, false));
    try (WholeStack stack = new WholeStack(rig)) {
      ErasingScenario scenario = new ErasingScenario(rig, stack);
      stack.start();
      scenario.load(histories);
      for (UsageHistory history : histories) {
        scenario.eraseSome(history, report);
      }
      stack.tables.checkBuckets("The store", scenario.totals);
    }
  }

  private void load(List<UsageHistory> histories) throws Exception {
    try (StoreSession session =
        StoreSession.connect(stack.settings.store(), Duration.ofMinutes(1))) {
      UsageLoader loader = new UsageLoader(new CqlCommitStore(session));
      for (UsageHistory history : histories) {
        int id = stack.define(history.definition());
        if (id != history.counterId()) {
          throw new IllegalStateException(
              "A new MySQL gave %s the id %d, not %d."
                  .formatted(history.counter(), id, history.counterId()));
        }
        loader.load(history);
      }
    }
    StoreFiles.settle(rig, stack.tables.keyspace);
  }

  private void eraseSome(UsageHistory history, Report report) throws Exception {
    List<Integer> leavers =
        new SplittableRandom(8)
            .ints(0, history.customers() / ACTIVE_ONE_IN)
            .distinct()
            .limit(rig.options.repeats)
            .mapToObj(active -> active * ACTIVE_ONE_IN)
            .toList();
    List<ErasureCost> costs = new ArrayList<>();
    for (int customer : leavers) {
      costs.add(erase(history, customer));
    }
    checkIndex(history, leavers);
    for (int key = 0; key < history.keys(); key++) {
      if (!leavers.contains(key / PRODUCTS.size())) {
        for (ReadHistory.PastEvent event : history.events(key)) {
          totals.add(0, history.key(key), event.time(), 100 * event.value());
        }
      }
    }
    String title =
        "Erasing one customer's %d keys among %,d, by the %s field"
            .formatted(PRODUCTS.size(), history.keys(), history.customerLeads() ? "first" : "last");
    String seconds = Repeats.of(costs, ErasureCost::seconds).text(2) + " s";
    if (!countsReads()) {
      report.note(title, seconds, "-", "-");
      return;
    }
    double bucketReads = Repeats.of(costs, ErasureCost::bucketReads).max();
    report.judge(
        title,
        seconds,
        "Reads of the index: " + Repeats.of(costs, ErasureCost::indexReads).text(),
        "%,.0f reads of buckets".formatted(bucketReads),
        "≤ %d, its own".formatted(PRODUCTS.size()),
        bucketReads <= PRODUCTS.size());
  }

  private ErasureCost erase(UsageHistory history, int customer) throws Exception {
    long atFirst = reads("buckets");
    checkCounts(history, customer, false);
    long indexReads = reads("counter_keys");
    long bucketReads = reads("buckets");
    if (countsReads() && bucketReads == atFirst) {
      throw new IllegalStateException(
          "The store did not count the reads of some lookups, so its count proves nothing.");
    }
    String request =
        "{'counter': '%s', 'dimensions': {'customer': '%s'}}"
            .formatted(history.counter(), history.customer(customer));
    long began = System.nanoTime();
    String id = stack.service.post("/v1/erasures", request, 202).required("id").asText();
    JsonNode done = stack.service.await("/v1/erasures/" + id, "state", "done");
    ErasureCost cost =
        new ErasureCost(
            (System.nanoTime() - began) / 1e9,
            reads("counter_keys") - indexReads,
            reads("buckets") - bucketReads);
    System.out.printf(
        "   Erased %s from %s in %.2f s%n",
        history.customer(customer), history.counter(), cost.seconds);
    if (done.path("keys").asInt() != PRODUCTS.size()) {
      throw new IllegalStateException(
          "A customer has %d keys, and the erasure says: %s".formatted(PRODUCTS.size(), done));
    }
    checkCounts(history, customer, true);
    return cost;
  }

  private void checkCounts(UsageHistory history, int customer, boolean isErased)
      throws IOException, InterruptedException {
    for (int product = 0; product < PRODUCTS.size(); product++) {
      int key = customer * PRODUCTS.size() + product;
      long total =
          isErased ? 0 : history.events(key).stream().mapToLong(ReadHistory.PastEvent::value).sum();
      JsonNode answer = stack.service.get("/v1/count?key=" + history.key(key));
      if (answer.required("value").asLong() != total) {
        throw new IllegalStateException(
            "The true total of %s is %d, and the service said: %s"
                .formatted(history.key(key), total, answer));
      }
    }
  }

  /** The store must list every key but those of the customers who left. */
  private void checkIndex(UsageHistory history, List<Integer> leavers) {
    List<String> names = leavers.stream().map(history::customer).toList();
    long[] listed = {0};
    stack
        .tables
        .listedKeys(history.counterId())
        .forEach(
            key -> {
              if (names.stream().anyMatch(key::contains)) {
                throw new IllegalStateException("The index still lists " + key + ".");
              }
              listed[0]++;
            });
    long left = history.keys() - (long) leavers.size() * PRODUCTS.size();
    if (listed[0] != left) {
      throw new IllegalStateException(
          "The index lists %d keys of %s, and %d should be left."
              .formatted(listed[0], history.counter(), left));
    }
  }

  /** A user's own store is not asked. */
  private boolean countsReads() {
    return rig.options.config == null;
  }

  private long reads(String table) {
    return countsReads() ? StoreTraffic.reads(rig, stack.tables, table) : 0;
  }
}
