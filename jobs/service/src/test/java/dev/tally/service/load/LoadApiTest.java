package dev.tally.service.load;

import static dev.tally.service.load.LoadRig.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.files.send.Destination;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A load's life: its body, its sending, and each way in which it can end. */
class LoadApiTest {
  /** Four batches, of which the last has 5,000 events. */
  private static final String FILE = "v\n" + "1\n".repeat(65_000);

  @TempDir private Path folder;
  private LoadRig rig;

  @BeforeEach
  void serve() {
    rig = new LoadRig(folder);
  }

  @AfterEach
  void stop() {
    rig.close();
  }

  @Test
  void aSendRunsOnceAndARefusedFileSendsNothing() throws Exception {
    assertThat(rig.send("type=t", FILE + "\"1\n").path("kind").asText()).isEqualTo("refused");
    assertThat(rig.send("type=t&once=a", FILE).path("sent").asInt()).isEqualTo(65_000);
    assertThat(rig.post("name=f&mode=send&type=t&once=a", FILE.getBytes(UTF_8)).statusCode())
        .isEqualTo(409);

    assertThat(rig.publishedBatches).containsExactly(20_000, 20_000, 20_000, 5_000);
    rig.awaitIdle();
  }

  @Test
  void aFailureSaysWhichLinesWereSentAndWhichAreInDoubt() throws Exception {
    rig.gate =
        batch -> {
          if (batch > 1) {
            throw batch == 2
                ? new Destination.Failure("Away.")
                : new Destination.NotTaken("No.", false);
          }
        };

    assertThat(rig.send("type=t", FILE))
        .isEqualTo(
            json(
                """
                {'kind': 'failed', 'phase': 'sending', 'message': 'Away.',
                 'sent': 20000, 'unsentFromLine': 20002, 'summary': null,
                 'inDoubt': {'events': 20000, 'toLine': 40001}}"""));
    assertThat(rig.send("type=t", FILE).path("inDoubt").isNull()).isTrue();
  }

  @Test
  void aFaultOfItsOwnIsNotDescribed() throws Exception {
    rig.gate =
        batch -> {
          throw new IOException(folder + "/body");
        };

    assertThat(rig.send("type=t", FILE).path("message").asText()).contains("log has the cause");
  }

  @Test
  void aJobThatIsStuckLeavesNoDoubtThatAllWasSent() throws Exception {
    rig.jobIsStuck = true;

    JsonNode failed = rig.send("type=t", "v\n1\n");

    assertThat(failed.path("phase").asText()).isEqualTo("counting");
    assertThat(failed.at("/summary/sent").asInt()).isOne();
    assertThat(failed.path("message").asText()).endsWith("the job is not catching up.");
  }

  @Test
  void aSendThatIsStoppedSaysExactlyWhatWasSent() throws Exception {
    CountDownLatch posting = new CountDownLatch(1);
    CountDownLatch asked = new CountDownLatch(1);
    rig.gate =
        batch -> {
          posting.countDown();
          asked.await();
        };
    FutureTask<JsonNode> send = new FutureTask<>(() -> rig.send("type=t&once=a", FILE));
    new Thread(send).start();

    posting.await();
    assertThat(rig.call("DELETE", "once=a", BodyPublishers.noBody()).statusCode()).isEqualTo(204);
    asked.countDown();

    JsonNode stopped = send.get();
    int published = rig.publishedBatches.stream().mapToInt(events -> events).sum();
    assertThat(published).isLessThan(65_000);
    assertThat(stopped.path("message").asText()).isEqualTo("It was stopped.");
    assertThat(stopped.path("sent").asInt()).isEqualTo(published);
    assertThat(stopped.path("unsentFromLine").asInt()).isEqualTo(published + 2);
    assertThat(stopped.path("inDoubt").isNull()).isTrue();
  }

  @Test
  void aSendThatIsStoppedBeforeItBeginsNeverDoes() throws Exception {
    assertThat(rig.call("DELETE", "once=a", BodyPublishers.noBody()).body())
        .isEqualTo("{\"begun\":false}");

    assertThat(rig.post("name=f&mode=send&type=t&once=a", FILE.getBytes(UTF_8)).statusCode())
        .isEqualTo(409);
    assertThat(rig.publishedBatches).isEmpty();
  }

  @Test
  void aSendEndsWhenItsClientGoes() throws Exception {
    CountDownLatch posting = new CountDownLatch(1);
    rig.gate =
        batch -> {
          posting.countDown();
          new CountDownLatch(1).await();
        };

    try (Socket client = rig.begin(FILE.length())) {
      client.getOutputStream().write(FILE.getBytes(UTF_8));
      posting.await();
    }

    rig.awaitIdle();
    assertThat(rig.publishedBatches).isEmpty();
  }

  @Test
  void oneLoadTooManyIsRefusedAndABodyThatIsCutShortIsNotSent() throws Exception {
    rig.check("type=t&once=a", "v\n1\n");
    List<Socket> clients = new ArrayList<>();
    for (int i = 0; i < LoadApi.LOADS; i++) {
      clients.add(rig.begin(100));
      clients.get(i).getOutputStream().write("v\n1\n".getBytes(UTF_8));
    }
    await().until(() -> rig.api.underWay() == LoadApi.LOADS);

    assertThat(statusAfterWholeBody("Authorization: Bearer sends")).isEqualTo(503);
    assertThat(rig.post("name=f&mode=send&once=a", new byte[0]).statusCode())
        .as("a repeat, which must not pass for a send that took nothing")
        .isEqualTo(409);

    for (Socket client : clients) {
      client.close();
    }
    rig.awaitIdle();
    assertThat(rig.publishedBatches).isEmpty();
  }

  @Test
  void aRefusalReachesAClientThatFirstSendsItsWholeBody() throws Exception {
    assertThat(statusAfterWholeBody("Accept: */*")).isEqualTo(401);
    assertThat(statusAfterWholeBody("Authorization: Bearer reads")).isEqualTo(403);
    assertThat(statusAfterWholeBody("Authorization: Bearer sends\r\nSec-Fetch-Site: cross-site"))
        .isEqualTo(403);
    rig.awaitIdle();
  }

  @Test
  void aBodyThatNobodyMaySendIsNotReadWithoutEnd() throws Exception {
    try (Socket stranger = rig.begin("HTTP/1.1", LoadRig.FILE_BYTES, "Accept: */*");
        Socket reader = rig.begin("HTTP/1.1", LoadRig.FILE_BYTES, "Authorization: Bearer reads");
        Socket tooLarge = rig.begin(Long.MAX_VALUE)) {
      List<Socket> open = new ArrayList<>(List.of(stranger, reader, tooLarge));

      await()
          .atMost(Duration.ofSeconds(30))
          .until(
              () -> {
                open.removeIf(client -> !takesMore(client));
                return open.isEmpty();
              });
    }
  }

  @Test
  void aBodyOverTheLimitIsRefusedByItsLengthOrAsItComes() throws Exception {
    try (Socket client = rig.begin(LoadRig.FILE_BYTES + 1)) {
      assertThat(LoadRig.status(client)).isEqualTo(413);
    }
    byte[] body = new byte[LoadRig.FILE_BYTES + (4 << 20)];
    var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body));

    assertThat(rig.call("POST", "name=f&mode=check", chunked).statusCode()).isEqualTo(413);
    rig.awaitIdle();
  }

  @Test
  void aRequestThatCannotBeAnsweredIsRefusedBeforeItBegins() throws Exception {
    for (String query : List.of("mode=check", "name=f", "name=f&mode=send&dateOrder=x")) {
      assertThat(rig.post(query, FILE.getBytes(UTF_8)).statusCode()).isEqualTo(400);
    }
    try (Socket client = rig.begin("HTTP/1.0", 4, "Authorization: Bearer sends")) {
      assertThat(LoadRig.status(client)).isEqualTo(400);
    }
    assertThat(rig.check("type=t", "").path("events").asInt(-1)).isZero();
  }

  @Test
  void aBodyThatStallsIsDropped() throws Exception {
    try (LoadRig impatient = new LoadRig(folder, Duration.ofMillis(50));
        Socket client = impatient.begin(100)) {
      assertThat(LoadRig.status(client)).isEqualTo(400);
      impatient.awaitIdle();
    }
  }

  @Test
  void aFolderThatCannotBeWrittenIsNotNamed() throws Exception {
    try (LoadRig homeless = new LoadRig(folder.resolve("absent"))) {
      var answer = homeless.post("name=f&mode=check", FILE.getBytes(UTF_8));

      assertThat(answer.statusCode()).isEqualTo(503);
      assertThat(answer.body()).contains("no room").doesNotContain("absent");
    }
  }

  @Test
  void aStartRemovesOnlyWhatAKilledProcessLeft() throws Exception {
    Path left = Files.createDirectory(folder.resolve("tally-load-1"));
    Files.createFile(left.resolve("lock"));
    Files.createFile(left.resolve("body"));

    try (LoadFolder inUse = LoadFolder.in(folder)) {
      LoadFolder.removeAbandoned(folder);

      assertThat(left).doesNotExist();
      assertThat(inUse.path()).exists();
    }
  }

  private static boolean takesMore(Socket client) {
    try {
      client.getOutputStream().write(new byte[16 << 10]);
      return true;
    } catch (IOException closed) {
      return false;
    }
  }

  /** As a browser does. The body is more than the sockets' buffers take. */
  private int statusAfterWholeBody(String headers) throws IOException {
    try (Socket client = rig.begin("HTTP/1.1", LoadRig.FILE_BYTES, headers)) {
      client.getOutputStream().write(new byte[LoadRig.FILE_BYTES]);
      return LoadRig.status(client);
    }
  }
}
