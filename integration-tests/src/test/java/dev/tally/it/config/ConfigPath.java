package dev.tally.it.config;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.cdc.ConfigCdcJob;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.it.Servers;
import dev.tally.json.Json;
import dev.tally.kafka.CatalogFollower;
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
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The CDC job on Flink and the portal, on real Kafka and SQL servers, under an account with only
 * the documented grants. Tests set the rollup job's progress by hand.
 */
final class ConfigPath {
  record Answer(int status, JsonNode body) {
    String text(String field) {
      return body.path(field).asText();
    }
  }

  final SqlServer server;
  final Settings settings;

  /** The newest config version that the rollup job admits to. */
  volatile long appliedUpTo = Long.MAX_VALUE;

  volatile Map<Integer, InputPosition.Backfill> backfills = Map.of();

  private final HttpClient client =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final CatalogFollower follower;
  private final AdminApi portal;
  private final HttpService http;
  private JobClient job;

  ConfigPath(SqlServer server) throws Exception {
    this.server = server;
    String name = Servers.uniqueName("config");
    String password = UUID.randomUUID() + " &${é}";
    settings =
        SettingsLoader.load(
            null,
            Map.of(
                "TALLY_KAFKA_SERVERS",
                Servers.kafka(),
                "TALLY_KAFKA_TOPIC_PREFIX",
                name,
                "TALLY_KAFKA_REPLICATION_FACTOR",
                "1",
                "TALLY_MYSQL_HOST",
                server.address().host(),
                "TALLY_MYSQL_PORT",
                String.valueOf(server.address().port()),
                "TALLY_MYSQL_DATABASE",
                name,
                "TALLY_MYSQL_USER",
                name,
                "TALLY_MYSQL_PASSWORD",
                password,
                "TALLY_HTTP_PORT",
                "0"));
    execute(
        "",
        "CREATE USER " + name + " IDENTIFIED BY '" + password + "'",
        "GRANT ALL ON " + name + ".* TO " + name,
        "GRANT RELOAD, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + name);
    Topics.migrate(settings.kafka());
    MySqlSchema.migrate(settings.mysql());
    follower = CatalogFollower.start(settings.kafka());
    portal = new AdminApi(settings, follower, this::jobProgress);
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
    Configuration flink = new Configuration();
    flink.set(RestOptions.BIND_ADDRESS, Loopback.HOST).set(RestOptions.BIND_PORT, "0");
    flink.set(JobManagerOptions.BIND_HOST, Loopback.HOST);
    flink.set(TaskManagerOptions.BIND_HOST, Loopback.HOST);
    flink.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(1));
    job = ConfigCdcJob.submit(StreamExecutionEnvironment.createLocalEnvironment(flink), settings);
  }

  JobStatus jobStatus() throws Exception {
    return job.getJobStatus().get();
  }

  void stopJob() throws Exception {
    var ended = job.getJobExecutionResult().handle((result, cancelled) -> true);
    job.cancel().get();
    ended.get();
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
    int id = catalog().lastId() + 100;
    sql(
        "INSERT INTO counters (id, name, template) VALUES (%s, '%s', '%2$s:{k}')"
            .formatted(id, name));
    return awaitCounter(name);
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

  /** Runs statements in one session, as the server's owner. */
  void sql(String... statements) throws SQLException {
    execute(settings.mysql().database(), statements);
  }

  /** The body's single quotes stand for double ones. */
  Answer call(String method, String path, String body) throws IOException, InterruptedException {
    URI url = URI.create("http://" + Loopback.HOST + ":" + http.port() + "/v1/counters" + path);
    var json = HttpRequest.BodyPublishers.ofString(body.replace('\'', '"'));
    var response =
        client.send(
            HttpRequest.newBuilder(url).method(method, json).timeout(Duration.ofMinutes(1)).build(),
            HttpResponse.BodyHandlers.ofString());
    return new Answer(response.statusCode(), Json.MAPPER.readTree(response.body()));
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
    long version = Math.min(catalog().version(), appliedUpTo);
    InputPosition position = new InputPosition(Map.of(), version, 0, 0, backfills);
    KeyGroups all = new KeyGroups(0, KeyGroups.COUNT - 1);
    OwnerProgress progress = new OwnerProgress(all, 1, new UUID(0, 0), Instant.EPOCH, position);
    return CompletableFuture.completedFuture(JobProgress.of(List.of(progress), null));
  }
}
