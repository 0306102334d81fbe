package dev.tally.it.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.it.Servers;
import dev.tally.json.Json;
import dev.tally.kafka.CatalogFollower;
import dev.tally.kafka.OffsetLookup;
import dev.tally.kafka.Topics;
import dev.tally.mysql.MySqlSchema;
import dev.tally.service.admin.AdminApi;
import dev.tally.service.http.HttpService;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import dev.tally.stack.Loopback;
import dev.tally.store.InputPosition;
import dev.tally.store.JobProgress;
import dev.tally.store.KeyGroups;
import dev.tally.store.OwnerProgress;
import dev.tally.store.Settlement;
import dev.tally.store.SourcePartition;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.flink.api.common.JobStatus;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * The CDC job on Flink and the portal, on real Kafka and SQL servers, under an account with only
 * the documented grants. Tests set the rollup job's progress by hand.
 */
final class ConfigPath {
  record Answer(int status, JsonNode body, String tag) {
    void assertProblem(int expected, String cause) {
      assertThat(status).as("%s", this).isEqualTo(expected);
      assertThat(text("detail")).contains(cause);
    }

    String text(String field) {
      return body.path(field).asText();
    }
  }

  final SqlServer server;
  final Settings settings;

  /** The newest config version that the rollup job admits to. */
  volatile long appliedUpTo = Long.MAX_VALUE;

  volatile Map<Integer, InputPosition.Backfill> backfills = Map.of();

  /** Whether the rollup job has read all input, and so carried out every closing and erasure. */
  volatile boolean drained = true;

  final ListedKeys index = new ListedKeys();

  private final HttpClient client =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final CatalogFollower follower;
  private final Set<SourcePartition> eventPartitions;
  private final AdminApi portal;
  private final HttpService http;
  private LocalConfigJob job;

  ConfigPath(SqlServer server) throws Exception {
    this.server = server;
    String name = Servers.uniqueName("config");
    String password = UUID.randomUUID() + " &${é}";
    Map<String, String> variables = Servers.kafkaVariables(name);
    variables.put("TALLY_MYSQL_HOST", server.address().host());
    variables.put("TALLY_MYSQL_PORT", String.valueOf(server.address().port()));
    variables.put("TALLY_MYSQL_DATABASE", name);
    variables.put("TALLY_MYSQL_USER", name);
    variables.put("TALLY_MYSQL_PASSWORD", password);
    variables.put("TALLY_HTTP_PORT", "0");
    settings = SettingsLoader.load(null, variables).with("rollup.amendWindow", "1s");
    execute(
        "",
        "CREATE USER " + name + " IDENTIFIED BY '" + password + "'",
        "GRANT ALL ON " + name + ".* TO " + name,
        "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + name);
    Topics.migrate(settings.kafka());
    try (OffsetLookup kafka = new OffsetLookup(settings.kafka())) {
      eventPartitions =
          await()
              .ignoreExceptions()
              .until(
                  () -> kafka.of(Topics.counted(settings)).get().keySet(),
                  found -> !found.isEmpty());
    }
    MySqlSchema.migrate(settings.mysql());
    follower = CatalogFollower.startPersistent(settings.kafka());
    portal = new AdminApi(settings, follower, this::jobProgress, index);
    http = HttpService.start(settings.http(), settings.auth(), List.of(portal));
    follower.ready().get();
    startJob();
  }

  /** Returns once the job is past its snapshot. */
  void startJob() throws Exception {
    submitJob();
    catchUp();
  }

  void submitJob() throws Exception {
    job = new LocalConfigJob(settings);
  }

  JobStatus jobStatus() throws Exception {
    return job.status();
  }

  void stopJob() throws Exception {
    job.close();
  }

  void stop() throws Exception {
    http.close();
    portal.close();
    follower.close();
    stopJob();
  }

  /** Returns once all earlier changes are on the topic. It adds a counter and one record. */
  void catchUp() throws SQLException {
    define(Servers.uniqueName("marker"));
  }

  /** Inserts a counter with the template {@code name:{k}}, and waits until it is in force. */
  Counter define(String name) throws SQLException {
    // An id of its own choosing, because a test may have reset the server's sequence.
    insert(catalog().lastId() + 100, name);
    return awaitCounter(name);
  }

  void insert(int id, String name) throws SQLException {
    sql(
        "INSERT INTO counters (id, name, template) VALUES (%s, '%s', '%2$s:{k}')"
            .formatted(id, name));
  }

  Catalog catalog() {
    return follower.catalog();
  }

  Counter awaitCounter(String name) {
    return until(() -> catalog().byName(name), Objects::nonNull);
  }

  Answer awaitStatus(String name, String status) {
    return until(() -> call("GET", "/" + name, ""), answer -> answer.text("status").equals(status));
  }

  static <T> T until(Callable<T> value, Predicate<T> wanted) {
    return await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(5))
        .until(value, wanted);
  }

  /** The first column of the first row, or null. */
  String select(String query) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      return rows.next() ? rows.getString(1) : null;
    }
  }

  /** Appends a record to the first partition of the events topic, and gives the offset after it. */
  long produce() throws Exception {
    try (var producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", Servers.kafka()),
            new StringSerializer(),
            new StringSerializer())) {
      return producer
              .send(new ProducerRecord<>(Topics.events(settings.kafka()), 0, "", "{}"))
              .get()
              .offset()
          + 1;
    }
  }

  /** Runs statements in one session, as the server's owner. */
  void sql(String... statements) throws SQLException {
    execute(settings.mysql().database(), statements);
  }

  Connection connect() throws SQLException {
    return server.address().connect(settings.mysql().database());
  }

  /** A request below {@code /v1/counters}. */
  Answer call(String method, String path, String body, String... headers) {
    return http(method, "/v1/counters" + path, body, headers);
  }

  Answer http(String method, String path, String body, String... headers) {
    return begin(method, path, body, headers).join();
  }

  /** The body's single quotes stand for double ones. Headers are names and values in turn. */
  CompletableFuture<Answer> begin(String method, String path, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create("http://" + Loopback.HOST + ":" + http.port() + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .timeout(Duration.ofMinutes(1));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return client
        .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(
            response ->
                new Answer(
                    response.statusCode(),
                    Json.read("The answer", response.body()),
                    response.headers().firstValue("ETag").orElse("")));
  }

  private void execute(String database, String... statements) throws SQLException {
    try (Connection connection = server.address().connect(database);
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private CompletableFuture<JobProgress> jobProgress() {
    Catalog catalog = catalog();
    long version = Math.min(catalog.version(), appliedUpTo);
    Map<SourcePartition, Long> offsets = new HashMap<>();
    Map<Integer, Long> closings = new HashMap<>();
    catalog
        .counters()
        .forEach(one -> closings.put(one.id(), one.definition().closings().last().id()));
    if (drained) {
      eventPartitions.forEach(partition -> offsets.put(partition, Long.MAX_VALUE));
    }
    InputPosition position =
        new InputPosition(offsets, version, 0, 0, backfills)
            .with(new Settlement(closings, catalog.lastErasureId()));
    KeyGroups all = new KeyGroups(0, KeyGroups.COUNT - 1);
    OwnerProgress progress = new OwnerProgress(all, 1, new UUID(0, 0), Instant.EPOCH, position);
    return CompletableFuture.completedFuture(JobProgress.of(List.of(progress), null));
  }
}
