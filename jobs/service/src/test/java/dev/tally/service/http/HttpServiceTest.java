package dev.tally.service.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tally.service.http.RawHttp.Answer;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpServiceTest {
  private static final int LIMIT = 1 << 20;
  private static final AtomicBoolean READY = new AtomicBoolean(true);
  private static final CompletableFuture<ClientPresence> WAITING = new CompletableFuture<>();
  private static final String PAGE = "x".repeat(16_000);
  private static final Semaphore PAGES_MADE = new Semaphore(0);
  private static HttpService service;

  @BeforeAll
  static void start() {
    Api api =
        new Api() {
          @Override
          public List<Route> routes() {
            return List.of(
                Route.post("/echo", Role.READ, r -> completedFuture(Reply.json(r.json()))),
                Route.get(
                        "/say",
                        Role.READ,
                        r -> text(r.parameters().toString().replaceAll("[\\[\\]]", "")))
                    .withParameters("key", "dim.*"),
                Route.post("/page", Role.READ, r -> page()),
                Route.get("/wait", Role.READ, r -> untilGone(r.client())),
                Route.get("/say/{name}", Role.READ, r -> text(r.path("name"))),
                Route.get(
                    "/bug", Role.READ, r -> failedFuture(new IllegalStateException("secret"))));
          }

          @Override
          public boolean isReady() {
            return READY.get();
          }
        };
    service =
        HttpService.start(
            Settings.DEFAULTS.with("http.port", 0).http(), Settings.DEFAULTS.auth(), List.of(api));
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @Test
  void aFormContentTypeIsStillReadAsJsonAndNumbersKeepTheirDigits() {
    String json = "{\"a\":\"100%\",\"n\":18446744073709551614.000000001}";
    Answer answer =
        RawHttp.ask(service, "POST /echo", json, "Content-Type: application/x-www-form-urlencoded");
    assertThat(answer.body()).isEqualTo(json);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "/say?key=%E6%9D%B1%E4%BA%AC | {key=東京}",
        "/say?key=東京à…             | {key=東京à…}",
        "/say?key=a;b+c%2B           | {key=a;b c+}",
        "/say?dim.A=1&dim.a=2        | {dim.A=1, dim.a=2}",
        "/say/a%20b                  | a b",
      })
  void theUrlReachesTheEndpointAsItWasMeant(String url, String seen) {
    assertThat(RawHttp.ask(service, "GET " + url, "").body()).isEqualTo(seen);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "GET /say?from=1      |                   | 400 | invalid_request    | \"from\"",
        "GET /say?KEY=1       |                   | 400 | invalid_request    | \"KEY\"",
        "GET /say?key=1&key=2 |                   | 400 | invalid_request    | twice",
        "GET /say?key=100%    |                   | 400 | invalid_request    | %25",
        "GET /say?key=%ff     |                   | 400 | invalid_request    | UTF-8",
        "GET /say/%zz         |                   | 400 | invalid_request    | %",
        "GET /say/a?b=%       |                   | 400 | invalid_request    | %",
        "GET /nowhere         |                   | 404 | not_found          | /nowhere",
        "OPTIONS *            |                   | 404 | not_found          | route",
        "PUT /echo            | {}                | 405 | method_not_allowed | POST",
        "POST /echo           |                   | 400 | invalid_request    | empty",
        "POST /echo           | {\"a\":           | 400 | invalid_request    | line 1",
        "POST /echo           | {}{}              | 400 | invalid_request    | more after",
        "POST /echo           | {\"a\":1,\"a\":2} | 400 | invalid_request    | Duplicate",
        "POST /echo           | [NaN]             | 400 | invalid_request    | NaN",
        "POST /echo           | 1e99999999999     | 400 | invalid_request    | body",
        "GET /bug             |                   | 500 | internal           | log",
      })
  void everyRefusalIsAProblemThatNamesItsCause(
      String line, String body, int status, String code, String cause) {
    Answer answer = RawHttp.ask(service, line, body == null ? "" : body);
    assertThat(answer.status()).isEqualTo(status);
    assertThat(answer.head()).contains("application/problem+json");
    assertThat(answer.json().path("code").asText()).isEqualTo(code);
    assertThat(answer.detail()).contains(cause).doesNotContain("Exception", "secret", "`");
  }

  @Test
  void nestingDigitsAndValuesHaveLimits() {
    assertThat(RawHttp.ask(service, "POST /echo", "[".repeat(64) + "]".repeat(64)).status())
        .isEqualTo(200);
    for (String body : List.of("[".repeat(65), "9".repeat(2_000), "[" + "[],".repeat(200_000))) {
      Answer answer = RawHttp.ask(service, "POST /echo", body);
      assertThat(answer.status()).isEqualTo(413);
      assertThat(answer.detail()).contains("exceeds").doesNotContain("`");
    }
  }

  @Test
  void aBodyMayFillItsLimitAgainAndAgain() {
    String full = "1" + " ".repeat(LIMIT - 1);
    for (int i = 0; i < 70; i++) {
      assertThat(RawHttp.ask(service, "POST /echo", full).status()).isEqualTo(200);
    }
    assertThat(RawHttp.ask(service, "POST /echo", full + " ").status()).isEqualTo(413);
  }

  @Test
  void anEndpointLearnsThatItsClientHasGoneAndThatIsNoServerError() throws Exception {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), service.port())) {
      socket
          .getOutputStream()
          .write("GET /wait HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
      assertThat(WAITING.get(30, TimeUnit.SECONDS).isGone()).isFalse();
    }

    await()
        .untilAsserted(
            () ->
                assertThat(RawHttp.ask(service, "GET /metrics", "").body())
                    .contains("route=\"/wait\",status=\"499\"} 1"));
  }

  @Test
  void aLargeAnswerArrivesWholeAndItsRoomIsGivenBack() {
    String json = IntStream.range(0, 100_000).boxed().toList().toString().replace(" ", "");

    assertThat(RawHttp.ask(service, "POST /echo", json).body()).isEqualTo(json);
    assertThat(RawHttp.ask(service, "POST /echo", json, "Connection: close").body())
        .isEqualTo(json);
    await()
        .untilAsserted(
            () ->
                assertThat(RawHttp.ask(service, "GET /metrics", "").body())
                    .contains("{use=\"answers\"} 0.0", "{use=\"query_bodies\"} 0.0"));
  }

  @Test
  void aRequestWaitsWhileEarlierRepliesAreUnreadAndIsAnsweredOnceTheyAreRead() throws Exception {
    String request = "POST /page HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1\r\n\r\nx";
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), service.port())) {
      socket.setSoTimeout(30_000);
      socket.setTcpNoDelay(true);
      int sent = 0;
      do {
        socket.getOutputStream().write(request.getBytes(UTF_8));
        assertThat(++sent).as("requests taken with no reply read").isLessThan(3_000);
      } while (PAGES_MADE.tryAcquire(1, TimeUnit.SECONDS));

      for (int i = 0; i < sent; i++) {
        assertThat(RawHttp.read(socket.getInputStream()).body()).isEqualTo(PAGE);
      }
    }
  }

  @Test
  void aDeclaredExcessIsRefusedBeforeItIsSent() {
    List<String> headers = List.of("Content-Length: 99999999999", "Expect: 100-continue");
    assertThat(RawHttp.send(service, "POST /echo", headers, "").status()).isEqualTo(413);
  }

  @Test
  void aClientThatSendsFarTooMuchStillGetsItsRefusal() {
    assertThat(RawHttp.ask(service, "POST /echo", " ".repeat(16 * LIMIT)).status()).isEqualTo(413);
  }

  @Test
  void aChunkedBodyIsReadAndOneWithoutEndIsRefused() {
    List<String> chunked = List.of("Transfer-Encoding: chunked");
    assertThat(RawHttp.send(service, "POST /echo", chunked, "1\r\n[\r\n1\r\n]\r\n0\r\n\r\n").body())
        .isEqualTo("[]");
    String endless = ("1000\r\n" + " ".repeat(0x1000) + "\r\n").repeat(300);
    assertThat(RawHttp.send(service, "POST /echo", chunked, endless).status()).isEqualTo(413);
  }

  @Test
  void whatIsNotHttpGetsAProblemToo() {
    assertThat(RawHttp.ask(service, "GET /say?key=" + "k".repeat(17_000), "").detail())
        .contains("URL");
    assertThat(RawHttp.send(service, "POST /echo", List.of("Content-Length: x"), "").status())
        .isEqualTo(400);
  }

  @Test
  void readinessFollowsThePartsAndHealthDoesNot() {
    READY.set(false);
    Answer notYet = RawHttp.ask(service, "GET /readyz", "");
    assertThat(notYet.status()).isEqualTo(503);
    assertThat(notYet.head()).contains("retry-after: 1");
    assertThat(RawHttp.ask(service, "GET /healthz", "").status()).isEqualTo(200);
    READY.set(true);
    assertThat(RawHttp.ask(service, "GET /readyz", "").status()).isEqualTo(200);
  }

  @Test
  void requestsCannotAddLabels() {
    RawHttp.ask(service, "GET /say/unusual", "");
    RawHttp.ask(service, "UNUSUAL /unusual", "");
    assertThat(RawHttp.ask(service, "GET /metrics", "").body())
        .contains("tally_http_requests_seconds_count{method=\"GET\",route=\"/say/{name}\"")
        .doesNotContainIgnoringCase("unusual");
  }

  @Test
  void aBusyPortIsNamed() {
    Settings.Http taken =
        new Settings.Http("127.0.0.1", service.port(), null, List.of(), null, null);
    assertThatThrownBy(() -> HttpService.start(taken, Settings.DEFAULTS.auth(), List.of()))
        .hasMessageStartingWith("Cannot serve HTTP on 127.0.0.1, port " + service.port());
  }

  private static CompletableFuture<Reply> untilGone(ClientPresence client) {
    CompletableFuture<Reply> reply = new CompletableFuture<>();
    client.whenGone(() -> reply.completeExceptionally(ClientPresence.goneProblem()));
    WAITING.complete(client);
    return reply;
  }

  private static CompletableFuture<Reply> page() {
    PAGES_MADE.release();
    return text(PAGE);
  }

  private static CompletableFuture<Reply> text(String text) {
    return completedFuture(Reply.of(200, "text/plain", text.getBytes(UTF_8)));
  }
}
