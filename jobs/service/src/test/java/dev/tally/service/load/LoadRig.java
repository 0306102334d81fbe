package dev.tally.service.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.files.send.Destination;
import dev.tally.json.Json;
import dev.tally.service.http.HttpService;
import dev.tally.settings.Secret;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** The route on a real server, before a destination that knows a sum of amount by city_id. */
final class LoadRig implements Destination, AutoCloseable {
  static final int FILE_BYTES = 32 << 20;
  static final int ROWS = 100_000;

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** May block or fail a batch that is to be published. They are numbered from 1. */
  interface Gate {
    void pass(int batch) throws IOException, InterruptedException;
  }

  final List<Integer> publishedBatches = new CopyOnWriteArrayList<>();
  final LoadApi api;
  volatile Gate gate = batch -> {};
  volatile boolean jobIsStuck;

  private final AtomicInteger batches = new AtomicInteger();
  private final HttpService service;
  private final Path folder;

  LoadRig(Path folder) {
    this(folder, Duration.ofMinutes(1));
  }

  LoadRig(Path folder, Duration patience) {
    this.folder = folder;
    var limits = new LoadLimits(folder, FILE_BYTES, patience, 1 << 20, 4 << 20, ROWS);
    api = new LoadApi((mayRead, client, onLeft) -> this, limits, Clock.systemUTC());
    var tokens =
        List.of(
            new Settings.Token("producer", new Secret("sends"), Role.INGEST),
            new Settings.Token("reader", new Secret("reads"), Role.READ));
    service =
        HttpService.start(
            Settings.DEFAULTS.with("http.port", 0).http(),
            new Settings.Auth(false, tokens),
            List.of(api));
  }

  static JsonNode json(String text) {
    return Json.read("The test's JSON", text.replace('\'', '"'));
  }

  JsonNode check(String options, String file) throws Exception {
    return check(options, file.getBytes(UTF_8));
  }

  JsonNode check(String options, byte[] file) throws Exception {
    return outcome(post("name=f.csv&mode=check&" + options, file));
  }

  JsonNode send(String options, String file) throws Exception {
    return outcome(post("name=f.csv&mode=send&" + options, file.getBytes(UTF_8)));
  }

  HttpResponse<String> post(String query, byte[] file) throws Exception {
    return call("POST", query, BodyPublishers.ofByteArray(file));
  }

  HttpResponse<String> call(String method, String query, HttpRequest.BodyPublisher body)
      throws Exception {
    URI uri = URI.create("http://127.0.0.1:" + service.port() + "/portal/files?" + query);
    return HTTP.send(
        HttpRequest.newBuilder(uri)
            .header("Authorization", "Bearer sends")
            .method(method, body)
            .build(),
        BodyHandlers.ofString());
  }

  /** A send of which only the head is written. */
  Socket begin(long length) throws IOException {
    return begin("HTTP/1.1", length, "Authorization: Bearer sends");
  }

  Socket begin(String version, long length, String headers) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), service.port());
    socket.setSoTimeout(30_000);
    String head =
        "POST /portal/files?name=f&mode=send&type=t %s\r\nHost: localhost\r\nContent-Length: %s\r\n%s\r\n\r\n";
    socket.getOutputStream().write(head.formatted(version, length, headers).getBytes(UTF_8));
    return socket;
  }

  static int status(Socket socket) throws IOException {
    return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
  }

  void awaitIdle() {
    await().until(() -> api.underWay() == 0);
    assertThat(folder).isEmptyDirectory();
  }

  @Override
  public JsonNode fields() {
    return json(
        """
        {'counters': [{'name': 'sales', 'eventType': 't', 'template': 'sales:{city_id}',
          'fields': {'city_id': 'text', 'amount': 'number'}, 'valueFields': ['amount']}]}""");
  }

  @Override
  public JsonNode take(byte[] events, String counter, boolean dryRun)
      throws IOException, InterruptedException {
    int count =
        (int) new String(events, UTF_8).lines().filter(line -> !line.equals(NO_EVENTS)).count();
    ObjectNode answer = Json.object().put("accepted", count).put("dryRun", dryRun);
    if (dryRun) {
      answer.putArray("counters").addObject().put("name", "sales").put("counted", count);
    } else {
      gate.pass(batches.incrementAndGet());
      publishedBatches.add(count);
    }
    return answer;
  }

  @Override
  public JsonNode awaitCounted() {
    return json(jobIsStuck ? "{'pending': 7}" : "{}");
  }

  @Override
  public JsonNode rejects(String code, int limit) {
    return json("{'rejected': [], 'exhaustive': true}");
  }

  @Override
  public void close() {
    service.close();
  }

  /** However it has ended, nothing is left of it by then, and no path is named. */
  private JsonNode outcome(HttpResponse<String> answer) throws IOException {
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    assertThat(answer.body()).doesNotContain(folder.toString());
    assertThat(folder).isEmptyDirectory();
    List<String> lines = answer.body().lines().toList();
    assertThat(lines.subList(0, lines.size() - 1))
        .isNotEmpty()
        .allMatch(line -> line.startsWith("{\"kind\":\"progress\""));
    return Json.MAPPER.readTree(lines.get(lines.size() - 1));
  }
}
