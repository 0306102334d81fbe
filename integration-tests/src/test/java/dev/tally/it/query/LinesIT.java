package dev.tally.it.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.it.Stack;
import dev.tally.store.LedgerPage;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Lines as the real job writes them and the real store orders them, and the keys of their records.
 */
@Tag(Stack.TAG)
class LinesIT {
  private static final long QUARTER = Instant.parse("2025-03-14T09:00:00Z").getEpochSecond();

  private static Stack stack;
  private static String name;

  @BeforeAll
  static void define() throws Exception {
    stack = Stack.shared();
    name = stack.defineItemizedSum();
  }

  @Test
  void aShuffledQuarterHourOfSeveralPagesIsListedInOrderAndWhole() throws Exception {
    int events = LedgerPage.MAX_LINES + 3_000;
    long[] times = new Random(1).longs(events, QUARTER, QUARTER + 900).toArray();
    times[0] = QUARTER - 400 * 86_400L;
    times[1] = QUARTER + 900;
    String event = "{\"type\": \"%s\", \"k\": \"hot\", \"time\": %s, \"v\": %s}";
    stack.publish(
        IntStream.range(0, events).mapToObj(i -> event.formatted(name, times[i], i)).toList());
    stack.drain();
    String path = "/v1/lines?key=" + name + ":hot";

    List<String[]> rows =
        csv(path + "&format=csv").lines().skip(1).map(row -> row.split(",", -1)).toList();
    int[] values = rows.stream().mapToInt(cells -> Integer.parseInt(cells[3])).toArray();

    assertThat(IntStream.of(values).sorted().toArray())
        .isEqualTo(IntStream.range(0, events).toArray());
    assertThat(rows.stream().mapToLong(cells -> Instant.parse(cells[0]).getEpochSecond()).toArray())
        .isSorted()
        .isEqualTo(IntStream.of(values).mapToLong(i -> times[i]).toArray());
    IntStream.Builder paged = IntStream.builder();
    for (String after = ""; after != null; ) {
      JsonNode page = stack.get(path + "&limit=1000&after=" + after).ok();
      page.findValues("value").forEach(value -> paged.add(value.asInt()));
      after = page.get("next").textValue();
    }
    assertThat(paged.build().toArray()).isEqualTo(values);
  }

  @Test
  void anEventAndItsCorrectionsGoToOnePartitionByTheirId() throws Exception {
    String event = "{\"type\": \"" + name + "\", \"k\": \"keyed\", \"v\": 5%s}";
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    Map<String, Object> settings =
        Map.of("bootstrap.servers", stack.endpoints().required("kafka").asText());
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(
          consumer.partitionsFor(Stack.EVENTS).stream()
              .map(one -> new TopicPartition(one.topic(), one.partition()))
              .toList());
      consumer.seekToEnd(consumer.assignment());
      consumer.assignment().forEach(consumer::position);
      for (String more : List.of(", \"id\": 7", ", \"id\": \"7\", \"tallyaction\": \"void\"", "")) {
        stack.http("POST", "/v1/events", event.formatted(more)).ok();
      }
      Stack.await("the records")
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                records.removeIf(record -> !record.value().contains(name));
                return records.size() == 3;
              });
    }
    stack.drain();

    assertThat(records).map(ConsumerRecord::key).containsExactlyInAnyOrder("7", "7", null);
    assertThat(
            records.stream()
                .filter(record -> record.key() != null)
                .map(ConsumerRecord::partition)
                .distinct())
        .hasSize(1);
    assertThat(stack.count(name + ":keyed")).isEqualByComparingTo("5");
  }

  private static String csv(String path) throws Exception {
    URI uri = URI.create(stack.endpoints().required("http").asText() + path);
    return HttpClient.newHttpClient()
        .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
        .body();
  }
}
