package dev.tally.it.load;

import static dev.tally.it.Stack.await;
import static dev.tally.it.load.LargeCounter.FROM;
import static dev.tally.it.load.LargeCounter.TO;
import static dev.tally.it.load.ServiceClient.atOnce;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.it.Stack;
import dev.tally.json.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Valid but heavy use of the service, under the heaps of {@code tally up}. A server that runs out
 * of memory there exits, and so gets a new pid.
 */
@Tag(Stack.TAG)
@Order(Integer.MAX_VALUE)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HeavyUseIT {
  private static final int FULL_BODY_BYTES = 8 << 20;
  private static final String HELD = "tally_memory_held_bytes";

  private final List<Socket> sockets = new ArrayList<>();
  private Stack tally;
  private ServiceClient service;
  private LargeCounter large;
  private String sum;
  private List<Long> pids;

  @BeforeAll
  void fill() throws Exception {
    tally = Stack.shared();
    service = new ServiceClient(tally);
    large = LargeCounter.createIn(tally);
    sum = tally.defineSum();
    tally.http("POST", "/v1/events?wait=true", event("a")).ok();
    tally.drain();
    pids = pids();
  }

  @AfterEach
  void noServerDiedAndAllMemoryComesBack() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    sockets.clear();
    await("requests to hold no memory").until(() -> service.metric(HELD) == 0);
    assertThat(pids()).isEqualTo(pids);
  }

  @Test
  void largeReadsOfEveryKindAtOnceAreAnsweredInFullOrRefused() throws Exception {
    String series =
        "/v1/series?step=15m&key=%s:a&fromTime=%s&toTime=%s".formatted(large.name(), FROM, TO);
    // Ranges differ, so that no two share a store query.
    var allSeries =
        atOnce(64, i -> service.get(series.replace("=" + FROM, "=" + (FROM + 900L * i))));
    var batches = atOnce(8, i -> service.post("/v1/counts", rangesOfTheLargeKey(i)));
    var pages = atOnce(8, i -> service.get("/v1/keys?limit=1000&counter=" + large.name()));
    var tops =
        atOnce(8, i -> service.get("/v1/top?counter=%1$s&prefix=%1$s:a".formatted(large.name())));
    ordinaryQueriesGoOnUntilTheEndOf(allSeries);

    assertThat(answered(allSeries))
        .isNotEmpty()
        .allSatisfy(one -> assertThat(one.path("points")).hasSizeGreaterThan(2_800));
    assertThat(Stream.of(allSeries, batches, tops).flatMap(some -> answered(some).stream()))
        .flatMap(one -> one.findValues("value"))
        .allMatch(value -> value.asLong() == large.value().longValue());
    assertThat(answered(pages)).allSatisfy(one -> assertThat(one.path("keys")).hasSize(1_000));
    assertThat(service.get(series).join().statusCode()).isEqualTo(200);
  }

  @Test
  void aBurstOfPlainSeriesMeetsNoRefusal() {
    String series = "/v1/series?step=15m&fromTime=now-30d&key=" + sum + ":";

    assertThat(answered(atOnce(64, i -> service.get(series + i)))).hasSize(64);
  }

  @Test
  void whileKafkaIsFrozenEventsAreRefusedAndQueriesGoOn() throws Exception {
    String events = event("frozen").repeat(100_000);
    List<CompletableFuture<HttpResponse<String>>> posts = new ArrayList<>();
    tally.signal("kafka", "STOP");
    try {
      // Each client tries again when it is refused, until the first request has timed out.
      posts.addAll(atOnce(16, i -> service.post("/v1/events", events)));
      await("a request to time out")
          .until(
              () -> {
                ordinaryQueriesAreAnswered();
                if (posts.stream().filter(post -> !post.isDone()).count() < 16) {
                  posts.add(service.post("/v1/events", events));
                }
                return posts.stream().anyMatch(HeavyUseIT::mayHaveBeenTaken);
              });
    } finally {
      tally.signal("kafka", "CONT");
    }

    long accepted = answered(posts).size();
    long inDoubt = posts.stream().filter(HeavyUseIT::mayHaveBeenTaken).count();
    assertThat(accepted + inDoubt).isLessThan(posts.size());
    // Until Kafka has caught up, a request is refused whole, so it is safe to repeat.
    await("room for another event")
        .until(
            () -> tally.http("POST", "/v1/events", event("thawed")),
            answer -> !answer.body().path("code").asText().equals("overloaded"))
        .ok();
    tally.drain();
    assertThat(tally.count(sum + ":thawed")).isOne();
    assertThat(tally.count(sum + ":frozen").longValue())
        .isBetween(accepted * 100_000, (accepted + inDoubt) * 100_000);
  }

  @Test
  void stalledUploadsStarveNoReadAndGiveWayToOtherUploads() throws Exception {
    stallUploads("POST /v1/events");

    ordinaryQueriesAreAnswered();
    tally.http("POST", "/v1/counts", padded(ordinaryBatch())).ok();
    tally.http("POST", "/v1/events", event("beside")).ok();
    tally.defineSum();
    await("a full upload to get the room of a stalled one")
        .atMost(Duration.ofSeconds(50)) // A stalled upload would end by itself after 60 s.
        .until(() -> tally.http("POST", "/v1/events", padded(event("beside"))).status() == 202);

    stallUploads("POST /v1/counts");

    ordinaryQueriesAreAnswered();
  }

  @Test
  void clientsThatReadNoReplyStarveNobody() throws Exception {
    // A reject shows 8 KiB of its event, in which JSON spells each control character with six.
    String binary = "\1".repeat(8 << 10);
    tally.publish(Collections.nCopies(400, binary));
    tally.drain();
    String rejects = "/v1/rejected?code=malformed_event&limit=400";
    String ended = "tally_http_requests_seconds_count{method=\"GET\",route=\"/v1/rejected\"";

    for (int i = 0; i < 6; i++) {
      long before = service.metric(ended);
      sockets.add(service.begin("GET " + rejects, 0));
      await("the reply to be under way").until(() -> service.metric(ended) > before);
      ordinaryQueriesAreAnswered();
    }

    assertThat(service.metric(HELD + "{use=\"answers\"")).isBetween(8L << 20, 32L << 20);
    await("a client that reads to get the room of one that does not")
        .atMost(Duration.ofSeconds(50))
        .until(() -> tally.get(rejects).body().path("rejected").size() > 300);
  }

  @Test
  void anAbandonedTopStopsAtOnce() throws Exception {
    String top = "/v1/top?counter=" + large.name();
    String abandoned =
        "tally_http_requests_seconds_count{method=\"GET\",route=\"/v1/top\",status=\"499\"";
    long abandonedBefore = service.metric(abandoned);
    long before = service.metric("tally_lookups_total");

    try (Socket unused = service.begin("GET " + top, 0)) {
      await("the lookups to begin")
          .pollInterval(Duration.ofMillis(1))
          .until(() -> service.metric("tally_lookups_total") > before);
    }

    await("the request to end").until(() -> service.metric(abandoned) > abandonedBefore);
    assertThat(service.metric("tally_lookups_total") - before).isLessThan(LargeCounter.OTHER_KEYS);
  }

  /** Eight, one after another, each with all but its last byte. Some are refused part way. */
  private void stallUploads(String methodAndPath) throws IOException {
    for (int i = 0; i < 8; i++) {
      Socket upload = service.begin(methodAndPath, FULL_BODY_BYTES);
      sockets.add(upload);
      upload.getOutputStream().write(new byte[FULL_BODY_BYTES - 1]);
    }
  }

  private void ordinaryQueriesGoOnUntilTheEndOf(List<? extends CompletableFuture<?>> requests) {
    await("the requests to end")
        .until(
            () -> {
              ordinaryQueriesAreAnswered();
              return requests.stream().allMatch(CompletableFuture::isDone);
            });
  }

  private void ordinaryQueriesAreAnswered() throws IOException, InterruptedException {
    assertThat(tally.count(sum + ":a")).isOne();
    assertThat(tally.http("POST", "/v1/counts", ordinaryBatch()).ok().findValuesAsText("value"))
        .containsExactly("1");
    tally.get("/v1/series?step=1h&fromTime=now-1d&key=" + sum + ":a").ok();
  }

  /**
   * The bodies of those that succeeded. Each of the others must be a 503 that says when to retry.
   */
  private static List<JsonNode> answered(List<CompletableFuture<HttpResponse<String>>> requests) {
    List<JsonNode> bodies = new ArrayList<>();
    for (CompletableFuture<HttpResponse<String>> request : requests) {
      HttpResponse<String> response = request.join();
      if (response.statusCode() < 300) {
        bodies.add(assertDoesNotThrow(() -> Json.MAPPER.readTree(response.body())));
      } else {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(503);
        assertThat(response.headers().firstValue("Retry-After")).isPresent();
      }
    }
    return bodies;
  }

  private static boolean mayHaveBeenTaken(CompletableFuture<HttpResponse<String>> post) {
    return post.isDone() && post.join().body().contains("\"unavailable\"");
  }

  /** Each takes about 60 sketches. */
  private String rangesOfTheLargeKey(int batch) {
    String query = "{\"key\": \"%s:a\", \"fromTime\": %s, \"toTime\": %s}";
    return batchOf(
        IntStream.range(0, 64)
            .mapToObj(
                i -> query.formatted(large.name(), FROM + 900L * i, TO - 900L * (1 + batch))));
  }

  private String ordinaryBatch() {
    return batchOf(Stream.of("{\"key\": \"" + sum + ":a\"}"));
  }

  private static String batchOf(Stream<String> queries) {
    return queries.collect(Collectors.joining(",", "{\"queries\": [", "]}"));
  }

  private static String padded(String json) {
    return json + " ".repeat(FULL_BODY_BYTES - json.length());
  }

  private String event(String key) {
    return "{\"type\":\"%s\",\"k\":\"%s\",\"v\":1}\n".formatted(sum, key);
  }

  private List<Long> pids() {
    return List.of(tally.pid("http"), tally.pid("store"));
  }
}
