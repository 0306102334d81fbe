package dev.tally.service.query;

import static dev.tally.service.query.Analyst.DAY;
import static dev.tally.service.query.Analyst.NOW;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.Counter;
import dev.tally.store.ManyKeysRead;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyRoutesTest {
  private static final Comparator<String> BY_BYTES =
      Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned);

  /** The last two are in one order as chars, and in the other as bytes. */
  private static final List<String> LETTERS = List.of("a", "b", "B", "%3A", "é", "～", "😀");

  private record Event(String key, long time, int value) {}

  private final Analyst analyst = new Analyst();

  @AfterEach
  void stop() {
    analyst.close();
  }

  @Test
  void pagesAndRankingsMatchTheRawEvents() throws Exception {
    Counter counter = analyst.define("sum", "");
    Random random = new Random(5);
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < 1_200; i++) {
      String key = "c:" + word(random, random.nextInt(1, 5));
      Event event = new Event(key, NOW - random.nextLong(900 * DAY), random.nextInt(-3, 4));
      analyst.store.add(counter, key, event.time, String.valueOf(event.value));
      events.add(event);
    }
    for (int i = 0; i < 12; i++) {
      String prefix = i == 0 ? "" : "c:" + word(random, i % 3);
      int limit = random.nextInt(1, 90);
      String query = "counter=c&limit=" + limit + "&prefix=" + URLEncoder.encode(prefix, UTF_8);
      List<Event> matching = events.stream().filter(e -> e.key.startsWith(prefix)).toList();
      assertThat(allPages(query))
          .isEqualTo(matching.stream().map(Event::key).distinct().sorted(BY_BYTES).toList());

      long to = (NOW - random.nextLong(400 * DAY)) / 900 * 900;
      long from = (to - random.nextLong(600 * DAY)) / 900 * 900;
      Map<String, Integer> sums = new TreeMap<>(BY_BYTES);
      matching.stream()
          .filter(e -> from <= e.time && e.time < to)
          .forEach(e -> sums.merge(e.key, e.value, Integer::sum));
      assertThat(analyst.json("top?" + query + "&fromTime=" + from + "&toTime=" + to).get("keys"))
          .extracting(row -> Map.entry(row.get("key").asText(), row.get("value").asInt()))
          .containsExactlyElementsOf(
              sums.entrySet().stream()
                  .sorted(Comparator.comparing(sum -> -sum.getValue()))
                  .limit(limit)
                  .toList());
    }
  }

  @Test
  void oneShardMayHoldEveryKey() throws Exception {
    Counter counter = analyst.define("sum", "");
    List<String> keys = new ArrayList<>();
    for (int i = 100_000; keys.size() < 300; i++) {
      if (Math.floorMod(("c:" + i).hashCode(), analyst.store.keyShards()) == 0) {
        keys.add("c:" + i);
        analyst.store.list(counter, "c:" + i, NOW);
      }
    }
    assertThat(allPages("counter=c&limit=100")).isEqualTo(keys);
  }

  @Test
  void dimensionsAreUnescaped() throws Exception {
    analyst.store.add(analyst.define("sum", ""), "c:a%3A5%25", NOW, "1");
    for (String route : List.of("keys", "top")) {
      assertThat(analyst.json(route + "?counter=c").at("/keys/0/dimensions/k").asText())
          .isEqualTo("a:5%");
    }
  }

  @Test
  void keysWhoseDataIsPastRetentionAreLeftOut() throws Exception {
    Counter week = analyst.define("sum", ", 'retentionDays': 7");
    for (int i = 0; i < 300; i++) {
      analyst.store.add(week, "c:" + i, NOW - 8 * DAY, "9");
    }
    analyst.store.add(week, "c:150", NOW - 7 * DAY, "1");
    analyst.store.add(week, "c:99", NOW + DAY, "2");
    assertThat(allPages("counter=c&limit=1")).containsExactly("c:150", "c:99");
    assertThat(analyst.json("top?counter=c").findValuesAsText("value")).containsExactly("1");
  }

  @Test
  void topComparesAHundredThousandKeysAndRefusesMoreAfterReadingFew() throws Exception {
    Counter counter = analyst.define("sum", "");
    for (int i = 0; i < 100_000; i++) {
      analyst.store.list(counter, "c:a" + i, NOW);
    }
    analyst.store.add(counter, "c:a99999", NOW, "1");
    analyst.store.add(counter, "c:b", NOW, "2");

    analyst.isRefused("top?counter=c", 400, "100,000");
    assertThat(analyst.store.scanReads).flatMap(ManyKeysRead::keys).hasSizeLessThan(3_000);
    JsonNode top = analyst.json("top?counter=c&prefix=c:a&fromTime=now-1m");
    assertThat(top.get("candidates").asInt()).isEqualTo(100_000);
    assertThat(top.findValuesAsText("key")).containsExactly("c:a99999");
  }

  @Test
  void topSaysWhenItLeftOutKeysThatHaveEvents() throws Exception {
    Counter counter = analyst.define("sum", "");
    analyst.store.add(counter, "c:a", NOW, "1");
    analyst.store.add(counter, "c:b", NOW, "2");
    analyst.store.list(counter, "c:c", NOW);
    assertThat(analyst.json("top?counter=c&limit=1").get("more").asBoolean()).isTrue();
    assertThat(analyst.json("top?counter=c&limit=2").get("more").asBoolean()).isFalse();
  }

  @Test
  void oneUnreadableKeyFailsTheRanking() throws Exception {
    Counter counter = analyst.define("sum", "");
    analyst.store.add(counter, "c:a", NOW, "1");
    analyst.store.add(counter, "c:b", NOW, "2");
    analyst.store.flakyKeys = "c:b"::equals;
    analyst.isRefused("top?counter=c", 503, "unavailable");
  }

  @ParameterizedTest
  @CsvSource({
    "keys,                        400, counter",
    "keys?counter=d,              404, unknown_counter",
    "keys?counter=c&limit=0,      400, limit",
    "keys?counter=c&after=c:a,    400, after",
    "keys?counter=c&after=2.Yzph, 400, after",
    "top?counter=c&limit=1001,    400, limit",
    "top?counter=c&toTime=soon,   400, toTime",
  })
  void aBadQueryNamesItsCause(String path, int status, String cause) throws Exception {
    analyst.define("sum", "");
    analyst.isRefused(path, status, cause);
  }

  private List<String> allPages(String query) throws Exception {
    List<String> keys = new ArrayList<>();
    for (String after = ""; after != null; ) {
      JsonNode page = analyst.json("keys?" + query + "&after=" + after);
      keys.addAll(page.findValuesAsText("key"));
      after = page.get("next").textValue();
    }
    return keys;
  }

  private static String word(Random random, int letters) {
    return String.join("", random.ints(letters, 0, LETTERS.size()).mapToObj(LETTERS::get).toList());
  }
}
