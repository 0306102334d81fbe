package dev.tally.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import dev.tally.stack.StoreServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** {@code ./tally up} as a child process, reached only as its users reach it. */
public final class Stack {
  public static final String EVENTS = "tally.events";

  /** Puts a test class in {@link WholeStackLane}. */
  public static final String TAG = "whole-stack";

  /** Small, so that a test can fill the windows soon. */
  static final int WINDOW_MEGABYTES = 4;

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static Stack shared;

  public record Answer(int status, JsonNode body) {
    /** The body, which must have come with a 2xx status. */
    public JsonNode ok() {
      assertThat(status).as("the status that came with %s", body).isBetween(200, 299);
      return body;
    }

    /** The same, but a 503 is an exception that {@link #await} polls through. */
    public JsonNode okOnceAvailable() throws IOException {
      if (status == 503) {
        throw new IOException(body.toString());
      }
      return ok();
    }
  }

  private final Path data;
  private Process process;
  private List<String> flags = List.of();

  /** A stack of the caller's own, which is not started yet. */
  public Stack(Path folder) {
    data = folder.resolve("data");
  }

  /**
   * The one stack of this JVM, started unless it is running with no flags. Tests keep apart by
   * {@link Servers#uniqueName}. One that kills, stops or restarts it leaves it counting or stopped.
   */
  public static synchronized Stack shared() throws IOException {
    Stack stack = sharedAsItIs();
    if (!stack.runsWith()) {
      stack.start();
    }
    return stack;
  }

  /** Spares a start, for a test that minds neither the demo's events nor the parallelism. */
  static synchronized Stack sharedWithAnyFlags() throws IOException {
    Stack stack = sharedAsItIs();
    if (!stack.isUp()) {
      stack.start();
    }
    return stack;
  }

  /** For a test that starts the shared stack with flags of its own. */
  public static synchronized Stack sharedAsItIs() {
    if (shared == null) {
      shared = new Stack(Servers.scratch("whole stack")); // users' paths have spaces too
      Runtime.getRuntime().addShutdownHook(new Thread(shared::kill));
    }
    return shared;
  }

  /** Polls on the calling thread, through the failures of a restarting service. */
  public static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(Duration.ofMinutes(4))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .ignoreExceptionsMatching(
            e -> e instanceof IOException || e instanceof UncheckedIOException);
  }

  /** Stops the stack if it is up, and returns when a new {@code up} is ready. */
  public void start(String... flags) throws IOException {
    startFrom(Launcher.CHECKOUT, flags);
  }

  /** The same, with the {@code tally} of any checkout. */
  public void startFrom(Path checkout, String... flags) throws IOException {
    stop();
    Files.deleteIfExists(endpointsFile());
    List<String> words = new ArrayList<>(List.of("up", "--data", data.toString(), "--free-ports"));
    words.addAll(List.of(flags));
    this.flags = List.of(flags);
    ProcessBuilder up = Launcher.command(checkout, words);
    up.environment().put("TALLY_ROLLUP_WINDOW_MEGABYTES", String.valueOf(WINDOW_MEGABYTES));
    // The other lane's servers can keep the store from its cores for longer than the default.
    up.environment().put("TALLY_QUERY_STORE_TIMEOUT", "5s");
    process =
        up.redirectErrorStream(true).redirectOutput(data.resolveSibling("up.log").toFile()).start();
    await("`tally up` to be ready").until(() -> !isUp() || Files.exists(endpointsFile()));
    assertThat(isUp()).as("`tally up` runs. It printed:%n%s", output()).isTrue();
  }

  /** Sends SIGTERM, and expects an orderly end. */
  public void stop() {
    if (isUp()) {
      process.destroy();
      assertThat(process.onExit().orTimeout(2, TimeUnit.MINUTES).join().exitValue()).isZero();
    }
  }

  /** Sends SIGKILL to {@code up} alone. Its children then die by SIGKILL too. */
  public void kill() {
    if (isUp()) {
      process.destroyForcibly().onExit().join();
    }
  }

  public boolean isUp() {
    return process != null && process.isAlive();
  }

  public boolean runsWith(String... flags) {
    return isUp() && this.flags.equals(List.of(flags));
  }

  /** Every process under {@code up}. */
  public List<ProcessHandle> processes() {
    return process.descendants().toList();
  }

  /**
   * Sends {@code KILL}, {@code STOP} or {@code CONT} to a child of endpoints.json. Gives its pid.
   */
  public long signal(String child, String signal) throws IOException {
    long pid = pid(child);
    if (processes().stream().anyMatch(descendant -> descendant.pid() == pid)) {
      new ProcessBuilder("/bin/sh", "-c", "kill -" + signal + " " + pid).start().onExit().join();
    }
    return pid;
  }

  /** Kills a child, and returns once {@code up} has started another. It may not be ready yet. */
  public void killAndAwaitRestart(String child) throws IOException {
    long killed = signal(child, "KILL");
    await(child + " to be restarted").until(() -> pid(child) != killed);
  }

  public long pid(String child) {
    return endpoints().required("pids").required(child).asLong();
  }

  public Path data() {
    return data;
  }

  /** What the latest {@code up} has printed. */
  public String output() throws IOException {
    return Files.readString(data.resolveSibling("up.log"));
  }

  public Path endpointsFile() {
    return data.resolve("endpoints.json");
  }

  public JsonNode endpoints() {
    try {
      return Json.MAPPER.readTree(Files.readString(endpointsFile()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a client command against this stack. */
  public Launcher.Result cli(String... words) throws IOException, InterruptedException {
    return Launcher.run(Map.of("TALLY_URL", endpoints().required("http").asText()), words);
  }

  public Answer get(String path) throws IOException, InterruptedException {
    return http("GET", path, "");
  }

  /** A request that bypasses the cache. An empty body is left out. */
  public Answer http(String method, String path, String json)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        request("http", path)
            .header("Cache-Control", "no-cache")
            .method(method, HttpRequest.BodyPublishers.ofString(json));
    if (!json.isEmpty()) {
      request.header("Content-Type", "application/json");
    }
    return send(request);
  }

  /** A plain GET, which the cache may answer, with its headers and whatever its format. */
  public HttpResponse<String> fetch(String path) throws IOException, InterruptedException {
    return HTTP.send(request("http", path).build(), HttpResponse.BodyHandlers.ofString());
  }

  /** A route of Flink's REST API. */
  public JsonNode flink(String path) throws IOException, InterruptedException {
    return send(request("flink", path)).body();
  }

  public Answer postToFlink(String path, String json) throws IOException, InterruptedException {
    return send(
        request("flink", path)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(json)));
  }

  private HttpRequest.Builder request(String server, String path) {
    return HttpRequest.newBuilder(URI.create(endpoints().required(server).asText() + path))
        .timeout(Duration.ofMinutes(1));
  }

  private static Answer send(HttpRequest.Builder request) throws IOException, InterruptedException {
    var response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    return new Answer(response.statusCode(), Json.MAPPER.readTree(response.body()));
  }

  /** Creates a counter from its JSON, and returns it once it is active. */
  public JsonNode define(String counter) throws IOException, InterruptedException {
    return awaitStatus(http("POST", "/v1/counters", counter).ok().path("name").asText(), "active");
  }

  /** A new sum of {@code v} over events whose type is the returned name, keyed {@code name:{k}}. */
  public String defineSum() throws IOException, InterruptedException {
    return defineSumWith("");
  }

  public String defineItemizedSum() throws IOException, InterruptedException {
    return defineSumWith(", \"itemized\": true");
  }

  private String defineSumWith(String more) throws IOException, InterruptedException {
    String name = Servers.uniqueName("sum");
    define(
        """
        {"name": "%1$s", "template": "%1$s:{k}", "eventType": "%1$s",
         "aggregation": "sum", "valueField": "v"%2$s}
        """
            .formatted(name, more));
    return name;
  }

  public JsonNode awaitStatus(String counter, String status) {
    return await(counter + " to be " + status)
        .until(
            () -> get("/v1/counters/" + counter).body(),
            found -> found.path("status").asText().equals(status));
  }

  /** A producer that outlasts a broker's restart. The caller closes it. */
  public Producer<byte[], byte[]> producer() {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            endpoints().required("kafka").asText(),
            "max.request.size",
            4 << 20,
            "max.block.ms",
            240_000,
            "delivery.timeout.ms",
            240_000);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** The caller closes it. */
  public Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", endpoints().required("kafka").asText()));
  }

  public void setCleanupPolicy(String topic, String policy) {
    try (Admin admin = admin()) {
      Servers.setCleanupPolicy(admin, topic, policy);
    }
  }

  /** Returns once Kafka has acknowledged every event. */
  public void publish(Iterable<String> events) throws InterruptedException, ExecutionException {
    try (Producer<byte[], byte[]> producer = producer()) {
      List<Future<?>> sent = new ArrayList<>();
      for (String event : events) {
        sent.add(producer.send(new ProducerRecord<>(EVENTS, event.getBytes(UTF_8))));
      }
      for (Future<?> acknowledged : sent) {
        acknowledged.get();
      }
    }
  }

  public void drain() {
    await("lag to reach 0")
        .until(() -> get("/v1/status").body(), status -> status.path("lag").asLong(-1) == 0);
  }

  /** The key's value over all time. */
  public BigDecimal count(String key) throws IOException, InterruptedException {
    return get("/v1/count?key=" + URLEncoder.encode(key, UTF_8)).ok().path("value").decimalValue();
  }

  public CqlSession cql() {
    JsonNode at = endpoints().required("cql");
    var store =
        new Servers.Cql(at.path("host").asText(), at.path("port").asInt(), StoreServer.DATACENTER);
    return store.session().withKeyspace(at.path("keyspace").asText()).build();
  }

  public Connection mysql() throws SQLException {
    JsonNode mysql = endpoints().required("mysql");
    var server =
        new Servers.Sql(
            mysql.path("host").asText(),
            mysql.path("port").asInt(),
            mysql.path("user").asText(),
            mysql.path("password").asText());
    return server.connect(mysql.path("database").asText());
  }

  public void sql(String statement, Object... values) throws SQLException {
    try (Connection connection = mysql();
        PreparedStatement prepared = connection.prepareStatement(statement)) {
      for (int i = 0; i < values.length; i++) {
        prepared.setObject(i + 1, values[i]);
      }
      prepared.execute();
    }
  }
}
