package dev.tally.service.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.store.Activity;
import dev.tally.store.RunActivity;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ActivityRoutesTest {
  private final Analyst analyst = new Analyst();

  @BeforeEach
  void define() {
    analyst.know(
        MemoryStore.counter(1, "rides", "count", ", 'eventType': 'ride'"),
        MemoryStore.counter(2, "idle", "count", ""));
  }

  @AfterEach
  void close() {
    analyst.close();
  }

  @Test
  void beforeAJobHasReportedAllIsZero() throws Exception {
    assertThat(text("counters/idle/activity"))
        .isEqualTo(
            "{'counter':'idle','since':null,'counted':0,'filtered':0,'repeated':0,'rejected':0}");
    assertThat(text("activity")).startsWith("{'since':null,").endsWith("'unmatched':[]}");
    analyst.isRefused("counters/other/activity", 404, "unknown_counter");
  }

  @Test
  void itGoesByTheCountersThatThereAreNow() throws Exception {
    Activity activity = new Activity();
    activity.add(1, Activity.Outcome.COUNTED, 4);
    activity.add(1, Activity.Outcome.FILTERED, 3);
    activity.add(1, Activity.Outcome.REPEATED, 2);
    activity.add(1, Activity.Outcome.REJECTED, 1);
    activity.add(3, Activity.Outcome.COUNTED, 9);
    Map.of("ride", 99, "b", 2, "a", 2, "rdie", 7).forEach(activity::addUnmatched);
    analyst.activity =
        Optional.of(new RunActivity(UUID.randomUUID(), Instant.ofEpochSecond(60), activity));
    String rides = "'counted':4,'filtered':3,'repeated':2,'rejected':1}";

    assertThat(text("counters/rides/activity")).isEqualTo("{'counter':'rides','since':60," + rides);
    assertThat(text("activity"))
        .isEqualTo(
            "{'since':60,'counters':{'idle':{'counted':0,'filtered':0,'repeated':0,'rejected':0},'rides':{"
                + rides
                + "},'unmatched':[{'type':'rdie','events':7},{'type':'a','events':2},{'type':'b','events':2}]}");
  }

  private String text(String path) throws Exception {
    return analyst.json(path).toString().replace('"', '\'');
  }
}
