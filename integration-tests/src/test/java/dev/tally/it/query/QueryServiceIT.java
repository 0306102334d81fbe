package dev.tally.it.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Bucket;
import dev.tally.bucket.Grain;
import dev.tally.counter.Aggregation;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.counter.CounterShape;
import dev.tally.event.RejectCode;
import dev.tally.it.Servers;
import dev.tally.it.config.ListedKeys;
import dev.tally.it.query.Relay.Mode;
import dev.tally.json.Json;
import dev.tally.kafka.CatalogFollower;
import dev.tally.kafka.CatalogWriter;
import dev.tally.kafka.RejectWriter;
import dev.tally.kafka.RejectedEvent;
import dev.tally.kafka.Topics;
import dev.tally.record.RecordContent;
import dev.tally.scylla.CqlCommitStore;
import dev.tally.scylla.StoreSchema;
import dev.tally.scylla.StoreSession;
import dev.tally.service.admin.AdminApi;
import dev.tally.service.http.Problem;
import dev.tally.service.ingest.IngestApi;
import dev.tally.service.load.LoadApi;
import dev.tally.settings.Secret;
import dev.tally.settings.Settings;
import dev.tally.stack.Loopback;
import dev.tally.store.BucketRow;
import dev.tally.store.CommitStore;
import dev.tally.store.InputPosition;
import dev.tally.store.KeyDay;
import dev.tally.store.KeyGroups;
import dev.tally.store.OwnerProgress;
import dev.tally.store.Settlement;
import dev.tally.store.SourcePartition;
import dev.tally.store.StoreHead;
import dev.tally.store.Warning;
import java.math.BigDecimal;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * The read service on real Kafka and a real store, with no job: the test writes what a job would.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QueryServiceIT {
  private static final Duration PATIENCE = Duration.ofMinutes(1);
  private static final String COUNT = "/v1/count?key=rides:oslo";
  private static final long DAY = Instant.parse("2024-09-24T00:00:00Z").getEpochSecond();

  private final String name = Servers.uniqueName("query");
  private Settings settings;
  private CatalogFollower counters;
  private Service service;

  @BeforeAll
  void start() throws Exception {
    settings = settings(Servers.kafka(), Servers.store().port());
    Topics.migrate(settings.kafka());
    StoreSchema.migrate(settings.store());
    JsonNode rides = Json.MAPPER.readTree("{\"name\": \"rides\", \"template\": \"rides:{city}\"}");
    try (CatalogWriter writer = new CatalogWriter(settings.kafka())) {
      writer.write(new CounterRecord(1, CounterJson.read(rides), null, false, "", 1));
    }
    try (StoreSession session = StoreSession.connect(settings.store(), PATIENCE)) {
      CommitStore commits = new CqlCommitStore(session);
      KeyDay day = new KeyDay(new CounterShape(1, Aggregation.COUNT, 0), "rides:oslo", DAY);
      Aggregate seven = Aggregate.ofStored(Aggregation.COUNT, new BigDecimal(7), 7, null);
      commits.index(List.of(day), 1, 0).join();
      commits
          .write(
              day.counter(),
              day.key(),
              List.of(new BucketRow(new Bucket(Grain.DAY, DAY), seven, 1)),
              1,
              0)
          .join();
      var events =
          new SourcePartition(Topics.events(settings.kafka()), SourcePartition.UNKNOWN_ID, 0);
      var warnings = List.of(new Warning("source_unreadable", "Why."));
      InputPosition position =
          new InputPosition(
              Map.of(events, 0L), 1, DAY, 1, Map.of(), Map.of(), warnings, Settlement.NONE);
      commits
          .record(new OwnerProgress(KeyGroups.ALL, 1, StoreHead.NO_RUN, Instant.now(), position))
          .join();
    }
    counters = CatalogFollower.start(settings.kafka());
    service = new Service(settings, counters);
  }

  @AfterAll
  void stop() {
    service.close();
    counters.close();
  }

  @Test
  void aFullBatchSucceeds() throws Exception {
    ObjectNode batch = Json.MAPPER.createObjectNode();
    ArrayNode queries = batch.putArray("queries");
    for (int i = 0; i < 1_000; i++) {
      queries.addObject().put("key", i == 500 ? "rides:oslo" : "rides:" + i);
    }
    List<String> values = service.post("/v1/counts", batch).findValuesAsText("value");
    assertThat(values).hasSize(1_000).containsOnly("0", "7").element(500).isEqualTo("7");
  }

  @Test
  void statusComesFromTheStoreAndKafkaAndNamesAMissingSource() throws Exception {
    await().atMost(PATIENCE).until(() -> service.json("/v1/status").hasNonNull("lag"));
    JsonNode status = service.json("/v1/status");
    assertThat(status.get("lag").asText()).isEqualTo("0");
    assertThat(status.get("completeThrough").asLong()).isEqualTo(DAY);
    assertThat(status.get("reason").asText()).contains("The topic no.such.topic does not exist.");
    assertThat(status.findValuesAsText("code")).containsExactly("source_unreadable");
    assertThat(service.metric("tally_lag_seconds")).isPositive();
  }

  @Test
  void itStartsWithoutTheStoreAndOutlivesItsDeathAndItsFreezing() throws Exception {
    try (Relay store = new Relay(Servers.store().port(), Mode.DEAD);
        Service lonely = new Service(settings(Servers.kafka(), store.port()), counters)) {
      assertRefusedWithoutAsking(lonely);
      for (Mode fault : List.of(Mode.FROZEN, Mode.DEAD)) {
        store.become(Mode.PASSING);
        awaitAnswer(lonely);
        store.become(fault);
        assertRefusedWithoutAsking(lonely);
      }
      store.become(Mode.PASSING);
      awaitAnswer(lonely);
    }
  }

  @Test
  void countsGoOnWithoutKafka() throws Exception {
    int port = Integer.parseInt(Servers.kafka().replaceAll(".*:", ""));
    try (Relay kafka = new Relay(port, Mode.FROZEN);
        Service lonely =
            new Service(settings("127.0.0.1:" + kafka.port(), Servers.store().port()), counters)) {
      awaitAnswer(lonely);
      JsonNode status = lonely.json("/v1/status");
      assertThat(status.get("lag").isNull()).isTrue();
      assertThat(status.get("reason").asText()).contains("Kafka");
      assertThat(lonely.get("/v1/rejected").statusCode()).isEqualTo(503);
    }
  }

  @Test
  void rejectsComeNewestFirstOnceEachAndTheSearchIsBounded() throws Exception {
    assertThat(service.json("/v1/rejected").toString())
        .isEqualTo("{\"rejected\":[],\"exhaustive\":true}");
    try (RejectWriter writer = new RejectWriter(settings.kafka(), Assertions::fail, () -> {})) {
      writer.write(reject("expired", 0, "rides", "é".getBytes(UTF_8)));
      for (int offset = 1; offset <= 3_000; offset++) {
        writer.write(reject("bad_time", offset, null, new byte[] {-1}));
      }
      writer.write(reject("bad_time", 2_999, null, new byte[] {-1}));
      writer.write(reject("too_large", 3_001, null, new byte[900_000]));
      writer.flush();

      JsonNode newest = service.json("/v1/rejected?limit=4");
      assertThat(newest.findValuesAsText("origin"))
          .containsExactly("t-0@3001", "t-0@2999", "t-0@3000", "t-0@2998");
      assertThat(newest.at("/rejected/0/event").asText()).hasSize(8_192);
      assertThat(newest.findValuesAsText("truncated")).startsWith("true", "false");
      assertThat(service.json("/v1/rejected?limit=1000").get("rejected")).hasSize(1_000);
      for (String filter :
          List.of("counter=rides", "code=expired", "exceptCodes=bad_time,too_large")) {
        assertThat(service.json("/v1/rejected?" + filter).findValuesAsText("event"))
            .containsExactly("é");
      }

      for (int offset = 4_000; offset < 104_000; offset++) {
        writer.write(reject("bad_field", offset, null, new byte[0]));
      }
      writer.flush();
      assertThat(service.json("/v1/rejected?code=expired").toString())
          .isEqualTo("{\"rejected\":[],\"exhaustive\":false}");
      for (String code : List.of("closed", "unknown_event", "not_itemized")) {
        writer.write(reject(code, 104_000, "rides", new byte[0]));
      }
      writer.flush();
    }
    assertThat(service.get("/v1/rejected?code=late").body()).contains("late", "bad_time");
    for (String code : List.of("closed", "unknown_event", "not_itemized")) {
      assertThat(service.json("/v1/rejected?limit=1&code=" + code).get("rejected")).hasSize(1);
    }
    assertThat(service.get("/v1/rejected?exceptCodes=closed,late").statusCode()).isEqualTo(400);
    assertThat(service.get("/v1/rejected?meantFor=rides&counter=rides").statusCode())
        .isEqualTo(400);
    assertThat(service.get("/v1/rejected?meantFor=walks").statusCode()).isEqualTo(404);
    assertThat(service.get("/v1/rejected?limit=1001").statusCode()).isEqualTo(400);
  }

  @Test
  void theApiDescriptionMatchesWhatIsMounted() throws Exception {
    try (AdminApi portal =
            new AdminApi(settings, counters, CompletableFuture::new, new ListedKeys());
        IngestApi ingest =
            new IngestApi(settings.kafka(), counters, CompletableFuture::new, Clock.systemUTC());
        Service whole = new Service(settings, counters, portal, ingest)) {
      JsonNode api = whole.json("/openapi.json");
      List<String> described = new ArrayList<>();
      for (var path : api.get("paths").properties()) {
        for (var method : path.getValue().properties()) {
          JsonNode operation = method.getValue();
          List<String> parameters =
              operation
                  .path("parameters")
                  .valueStream()
                  .filter(parameter -> parameter.path("in").asText().equals("query"))
                  .map(parameter -> parameter.get("name").asText())
                  .toList();
          described.add(
              line(
                  method.getKey(),
                  path.getKey(),
                  operation.path("x-role").textValue(),
                  parameters));
        }
      }
      assertThat(described)
          .containsExactlyInAnyOrderElementsOf(
              whole.routes().stream()
                  .filter(route -> !route.path().startsWith("/portal/"))
                  .map(
                      route -> line(route.method(), route.path(), route.role(), route.parameters()))
                  .toList());
      assertThat(api.findValuesAsText("$ref"))
          .allMatch(target -> api.at(target.substring(1)).isObject());

      JsonNode schemas = api.at("/components/schemas");
      assertThat(schemas.at("/Problem/properties/code/enum").valueStream().map(JsonNode::asText))
          .isEqualTo(Arrays.stream(Problem.Code.values()).map(Problem.Code::label).toList());
      assertThat(schemas.at("/RejectCode/enum").valueStream().map(JsonNode::asText))
          .isEqualTo(Arrays.stream(RejectCode.values()).map(RejectCode::label).toList());
      assertThat(members(whole.json(COUNT)))
          .containsExactlyInAnyOrderElementsOf(
              schemas.at("/Count/required").valueStream().map(JsonNode::asText).toList())
          .isSubsetOf(members(schemas.at("/Count/properties")));
      assertThat(members(whole.json("/v1/status")))
          .isEqualTo(members(schemas.at("/Status/properties")));
    }
  }

  @Test
  void theManualNamesEveryMetric() throws Exception {
    // No alert fires here, so its address is never called.
    var webhook =
        Map.of("url", "http://127.0.0.1:" + Loopback.freePort() + "/", "secret", "whsec_c2VjcmV0");
    String page =
        Files.readString(Path.of(System.getProperty("tally.checkout"), "docs/service.md"));
    try (IngestApi ingest =
            new IngestApi(settings.kafka(), counters, CompletableFuture::new, Clock.systemUTC());
        LoadApi loads = LoadApi.of(settings.kafka(), ingest, Clock.systemUTC());
        Service hooked =
            new Service(settings.with("webhooks", Map.of("risk", webhook)), counters, loads)) {
      // A warning has no gauge until a status has shown it.
      await().atMost(PATIENCE).until(() -> !hooked.json("/v1/status").get("warnings").isEmpty());
      assertThat(found("`(tally_\\w+)`", page))
          .isEqualTo(found("TYPE (tally_\\w+?)(_max)? ", hooked.get("/metrics").body()));
    }
  }

  /** The first query may have to time out. The next one must not reach the store. */
  private static void assertRefusedWithoutAsking(Service service) throws Exception {
    assertThat(service.get(COUNT).statusCode()).isEqualTo(503);
    double reads = service.metric("tally_store_reads_total");
    HttpResponse<String> refusal = service.get(COUNT);
    assertThat(refusal.body()).contains("\"unavailable\"").doesNotContain("127.0.0.1");
    assertThat(refusal.headers().firstValue("Retry-After")).isPresent();
    assertThat(service.metric("tally_store_reads_total")).isEqualTo(reads);
    assertThat(service.json("/v1/status").get("lag").isNull()).isTrue();
    assertThat(service.get("/readyz").statusCode()).isEqualTo(200);
  }

  private static void awaitAnswer(Service service) {
    await().atMost(PATIENCE).until(() -> service.get(COUNT).body().endsWith("\"value\":7}"));
  }

  private static Set<String> found(String pattern, String text) {
    return new TreeSet<>(
        Pattern.compile(pattern).matcher(text).results().map(m -> m.group(1)).toList());
  }

  private static Set<String> members(JsonNode object) {
    return object.propertyStream().map(Map.Entry::getKey).collect(Collectors.toSet());
  }

  private static String line(String method, String path, Object role, List<String> parameters) {
    String who = (method + " " + role).toLowerCase(Locale.ROOT);
    return who + " " + path + " " + new TreeSet<>(parameters);
  }

  private static RejectedEvent reject(String code, int offset, String counter, byte[] event) {
    return new RejectedEvent(
        code, "Why.", "t-0@" + offset, counter, RecordContent.of(event), false);
  }

  private Settings settings(String kafka, int storePort) {
    Settings defaults = Settings.DEFAULTS;
    Servers.Cql store = Servers.store();
    Servers.Sql sql = Servers.mysql();
    return new Settings(
        new Settings.Kafka(kafka, name, 1, 1, Map.of(), null),
        new Settings.Store(
            List.of(store.host()),
            storePort,
            name,
            store.datacenter(),
            1,
            null,
            null,
            Settings.Tls.OFF,
            null,
            Settings.DEFAULTS.store().keepDeleted()),
        new Settings.MySql(
            sql.host(),
            sql.port(),
            name,
            sql.user(),
            new Secret(sql.password()),
            Settings.Tls.OFF,
            null),
        Settings.DEFAULTS.with("http.port", 0).http(),
        defaults.auth(),
        defaults.rollup(),
        defaults.query(),
        Map.of(
            "absent",
            new Settings.Source(
                "no.such.topic",
                "t",
                null,
                null,
                null,
                Settings.Start.EARLIEST,
                Settings.Format.JSON,
                null,
                null,
                null)),
        Settings.Registry.NONE,
        Map.of());
  }
}
