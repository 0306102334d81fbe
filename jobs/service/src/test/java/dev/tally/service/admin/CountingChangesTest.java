package dev.tally.service.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import dev.tally.mysql.CounterChange;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class CountingChangesTest {
  private static final String OSLO =
      "\"filter\": [{\"field\": \"city\", \"op\": \"eq\", \"value\": \"Oslo\"}]";

  @Test
  void anEditOfOtherFieldsChangesNothing() {
    assertThat(changesOf(OSLO, OSLO + ", \"description\": \"x\"")).isEqualTo("{'pauses':[]}");
  }

  @Test
  void theLatestEditOfWhatIsCountedComesWithWhatItReplaced() {
    assertThat(changesOf("", OSLO, OSLO + ", \"cacheMillis\": 5"))
        .isEqualTo("{'pauses':[],'edit':{'time':1,'from':{'filter':[]}}}");
    assertThat(changesOf("", OSLO, OSLO + ", \"defaults\": {\"city\": \"Oslo\"}"))
        .isEqualTo("{'pauses':[],'edit':{'time':2,'from':{'defaults':{}},'more':true}}");
  }

  @Test
  void aRowThatWasRefusedOrAGapOfDeletionIsNoEdit() {
    assertThat(changesOf("", "\"filter\": \"junk\"", OSLO + ", \"retentionDays\": 3", null, ""))
        .isEqualTo("{'pauses':[]}");
  }

  @Test
  void aPauseIsListedOnceItHasEnded() {
    String paused = "\"paused\": true";
    assertThat(changesOf("", paused, paused + ", \"cacheMillis\": 5", "", paused))
        .isEqualTo("{'pauses':[{'fromTime':1,'toTime':3}]}");
  }

  @Test
  void aCounterThatWasCreatedPausedLacksThatTimeToo() {
    String paused = "\"paused\": true";
    assertThat(changesOf(paused)).isEqualTo("{'pauses':[]}");
    assertThat(changesOf(paused, "", paused, ""))
        .isEqualTo("{'pauses':[{'fromTime':2,'toTime':3},{'fromTime':0,'toTime':1}]}");
  }

  @Test
  void anEarlierNameIsTold() {
    CountingChanges changes = new CountingChanges(CounterJson.read(row("")));
    for (JsonNode version : List.of(row(""), ((ObjectNode) row("")).put("name", "trips"))) {
      changes.addOlder(new CounterChange(1, Instant.EPOCH, "api", null, 1, "rides", null, version));
    }
    assertThat(changes.toJson().path("renamed").asBoolean()).isTrue();
  }

  /** Each version is written at the second of its index. Null is a deletion. */
  private static String changesOf(String... versions) {
    CountingChanges changes = new CountingChanges(CounterJson.read(row("")));
    for (int i = versions.length - 1; i >= 0; i--) {
      JsonNode after = versions[i] == null ? null : row(versions[i]);
      changes.addOlder(
          new CounterChange(i, Instant.ofEpochSecond(i), "api", null, 1, "rides", null, after));
    }
    return changes.toJson().toString().replace('"', '\'');
  }

  private static JsonNode row(String fields) {
    return Json.read(
        "row",
        "{\"name\": \"rides\", \"template\": \"rides:{city}\", \"eventType\": \"ride\"%s}"
            .formatted(fields.isEmpty() ? "" : ", " + fields));
  }
}
