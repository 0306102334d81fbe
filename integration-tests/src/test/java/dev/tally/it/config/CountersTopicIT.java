package dev.tally.it.config;

import static dev.tally.it.config.ConfigPath.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.counter.Erasure;
import dev.tally.counter.InputCut;
import dev.tally.it.Servers;
import dev.tally.json.Json;
import dev.tally.kafka.CatalogFollower;
import dev.tally.kafka.CatalogWriter;
import dev.tally.kafka.OffsetLookup;
import dev.tally.kafka.SoleCatalogWriter;
import dev.tally.kafka.Topics;
import dev.tally.service.http.CatalogGate;
import dev.tally.service.http.HttpService;
import dev.tally.service.server.TallyServer;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import dev.tally.stack.Loopback;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The counters topic's followers and writers, when something else has been at the topic. */
class CountersTopicIT {
  private final HttpClient http =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Map<String, Object> client = Map.of("bootstrap.servers", Servers.kafka());
  private final Settings settings =
      SettingsLoader.load(null, Servers.variables(Servers.uniqueName("topic")))
          .with("http.port", 0);
  private final Settings.Kafka kafka = settings.kafka();

  @BeforeEach
  void createTopics() throws InterruptedException {
    Topics.migrate(kafka);
  }

  @Test
  void theServiceGoesOnWithATopicThatWasCreatedAgain() throws Exception {
    write(1, 2, 3);
    TallyServer.serve(
        settings,
        TallyServer.Half.QUERY,
        service -> {
          try (service) {
            until(() -> status(service, "/readyz"), status -> status == 200);
            // Without its dimension, a counter that is known gets 400. No answer needs the store.
            String lookup = "/v1/count?counter=later";
            assertThat(status(service, lookup)).isEqualTo(404);

            createTheTopicAgain();
            try (CatalogWriter writer = new CatalogWriter(kafka)) {
              var later = Json.object().put("name", "later").put("template", "later:{k}");
              writer.write(new CounterRecord(9, CounterJson.read(later), null, false, "", 1));
            }

            assertThat(
                    until(() -> status(service, lookup), status -> status != 404 && status != 503))
                .isEqualTo(400);
            assertThat(status(service, "/readyz")).isEqualTo(200);
          }
        });
  }

  @Test
  void aRecordThatIsNotJsonStopsNoFollower() throws Exception {
    try (var producer =
        new KafkaProducer<>(client, new StringSerializer(), new StringSerializer())) {
      var garbled = new ProducerRecord<>(Topics.counters(kafka), "1", "{\"format\"");
      garbled.headers().add("tally.catalog", "".getBytes(UTF_8));
      producer.send(garbled).get();
    }
    write(2);

    Catalog catalog = CatalogFollower.readOnce(kafka).get(1, MINUTES);

    assertThat(catalog.entries()).extracting(entry -> entry.record().id()).containsExactly(2);
  }

  @Test
  void erasuresShareTheVersionAndALaterReleasesStopsTheFollowerUntilItIsForgotten()
      throws Exception {
    var erasure = new Erasure(7, 0, Map.of("customer", "acme"), InputCut.NONE);
    try (CatalogWriter writer = new CatalogWriter(kafka);
        var producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
        var follower = CatalogFollower.startPersistent(kafka)) {
      CatalogGate gate = new CatalogGate(follower.ready(), follower::catalog);
      writer.write(record(1));
      producer.send(erasureRecord(6, "{\"format\"")).get();
      writer.write(erasure);

      Catalog catalog = until(follower::catalog, read -> read.version() == 3);
      assertThat(catalog.erasures()).containsExactly(new Catalog.ErasureEntry(erasure, 3));
      assertThat(catalog.lastId()).isEqualTo(1);

      producer.send(erasureRecord(8, "{\"format\": 2, \"id\": 8, \"whose\": \"acme\"}")).get();
      until(gate::isOpen, Boolean.FALSE::equals);
      assertThatThrownBy(gate::get)
          .hasMessageContaining("An erasure has format version 2")
          .hasMessageNotContaining("acme");

      writer.write(Erasure.forgotten(8));
      until(gate::isOpen, Boolean.TRUE::equals);
      assertThat(gate.get().lastErasureId()).isEqualTo(8);
    }
  }

  private ProducerRecord<String, String> erasureRecord(long id, String value) {
    var record = new ProducerRecord<>(Topics.counters(kafka), "erasure." + id, value);
    record.headers().add("tally.erasure", new byte[0]);
    return record;
  }

  @Test
  void anErrorInTheFollowersThreadReachesItsReaders() throws Exception {
    try (var follower =
        CatalogFollower.start(
            kafka,
            catalog -> {
              throw new OutOfMemoryError("as if");
            })) {
      CatalogGate gate = new CatalogGate(follower.ready(), follower::catalog);
      follower.ready().get(1, MINUTES);

      until(gate::isOpen, Boolean.FALSE::equals);

      assertThatThrownBy(gate::get).hasMessageContaining("OutOfMemoryError");
    }
  }

  @Test
  void aJobTakesOverFromOneThatIsGoneAndStopsWhenThatOneWritesAgain() throws Exception {
    write(1);
    try (var moved = new SoleCatalogWriter(kafka, "a new address")) {
      moved.write(record(2));
      write(3);

      assertThatThrownBy(() -> moved.write(record(4)))
          .hasMessageContainingAll("Another config job", "earlier release");
    }
    assertThat(CatalogFollower.readOnce(kafka).get(1, MINUTES).entries()).hasSize(3);
  }

  @Test
  void aJobThatWasRestartingStillAnswersARival() throws Exception {
    try (var first = new SoleCatalogWriter(kafka, "production")) {
      first.write(record(1));
    }
    try (var rival = new SoleCatalogWriter(kafka, "staging");
        var restarted = new SoleCatalogWriter(kafka, "production");
        var offsets = new OffsetLookup(kafka)) {
      Callable<Long> end =
          () -> offsets.of(List.of(Topics.counters(kafka))).get().values().iterator().next().end();
      long before = end.call();
      var takeover =
          new FutureTask<>(
              () -> {
                rival.write(record(2));
                return true;
              });
      new Thread(takeover).start();
      until(end, now -> now > before);

      until(
          () -> {
            restarted.watch();
            return takeover.isDone();
          },
          done -> done);

      assertThatThrownBy(takeover::get).hasCauseInstanceOf(SoleCatalogWriter.Outranked.class);
    }
  }

  private void createTheTopicAgain() throws Exception {
    String topic = Topics.counters(kafka);
    try (Admin admin = Admin.create(client)) {
      admin.deleteTopics(List.of(topic)).all().get();
      until(() -> admin.listTopics().names().get(), names -> !names.contains(topic));
    }
    Topics.migrate(kafka);
  }

  private int status(HttpService service, String path) throws Exception {
    URI url = URI.create("http://" + Loopback.HOST + ":" + service.port() + path);
    return http.send(HttpRequest.newBuilder(url).build(), BodyHandlers.discarding()).statusCode();
  }

  /** As the first release's config job did. */
  private void write(int... ids) throws Exception {
    try (CatalogWriter writer = new CatalogWriter(kafka)) {
      for (int id : ids) {
        writer.write(record(id));
      }
    }
  }

  private static CounterRecord record(int id) {
    return new CounterRecord(id, null, "invalid", false, "", 0);
  }
}
