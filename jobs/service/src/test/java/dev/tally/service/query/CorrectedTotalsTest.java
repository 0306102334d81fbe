package dev.tally.service.query;

import static dev.tally.bucket.LedgerLine.Kind.AMEND;
import static dev.tally.bucket.LedgerLine.Kind.EVENT;
import static dev.tally.bucket.LedgerLine.Kind.VOID;
import static dev.tally.service.query.Analyst.DAY;
import static dev.tally.service.query.Analyst.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.bucket.LedgerLine;
import dev.tally.counter.Counter;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the routes show once voids have cancelled events, or a credit has been carried. */
class CorrectedTotalsTest {
  private static final long EARLY = NOW - 100 * DAY;

  private final Analyst analyst = new Analyst();
  private final Counter counter =
      analyst.define(
          "sum", "c:{a}:{b}", ", 'itemized': true, 'retentionDays': 400, 'cacheMillis': 1000");

  @AfterEach
  void close() {
    analyst.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "top?counter=c",
        "totals?counter=c&groupBy=a,b",
        "totals?counter=c&groupBy=b",
        "totals?counter=c&groupBy=b&top=9",
        "totals?counter=c&groupBy=b&step=1d"
      })
  void aKeyThatCancelsOutIsLeftOutAndACreditShows(String path) throws Exception {
    add("c:x:voided", EARLY, EVENT, 7);
    add("c:x:voided", EARLY, VOID, -7);
    add("c:x:credit", EARLY, VOID, -30);
    add("c:x:amended", EARLY, VOID, -400);
    add("c:x:amended", EARLY, AMEND, 40);
    add("c:x:free", EARLY, EVENT, 0);

    assertThat(analyst.json(path).findValuesAsText("value"))
        .containsExactlyInAnyOrder("-30", "-360", "0");
    assertThat(analyst.json("count?key=c:x:amended").get("value").asInt()).isEqualTo(-360);
    assertThat(analyst.json("keys?counter=c").findValuesAsText("b"))
        .containsExactly("amended", "credit", "free", "voided");
  }

  @ParameterizedTest
  @ValueSource(strings = {"groupBy=a", "groupBy=a&top=1", "groupBy=a&step=1d", "groupBy=b"})
  void aGroupWhoseKeysCancelEachOtherOutIsLeftOut(String grouping) throws Exception {
    add("c:x:x", EARLY, EVENT, 7);
    add("c:y:y", EARLY, EVENT, 7);
    add("c:x:y", EARLY, VOID, -7);

    JsonNode answer = analyst.json("totals?counter=c&" + grouping);

    assertThat(answer.findValuesAsText("value")).containsExactly("7");
    assertThat(answer.path("more").asBoolean()).isFalse();
  }

  @Test
  void theOneRowOfAllKeysStaysWhenTheyCancelOut() throws Exception {
    add("c:x:x", EARLY, EVENT, 7);
    add("c:x:y", EARLY, VOID, -7);

    assertThat(analyst.json("totals?counter=c").findValuesAsText("value")).containsExactly("0");
    assertThat(analyst.json("totals?counter=c&step=1d").get("rows")).isEmpty();
  }

  @Test
  void aSeriesStartsWithTheFirstQuarterHourThatDoesNotCancelOut() throws Exception {
    for (long day = NOW - 300 * DAY; day <= EARLY; day += 10 * DAY) {
      add("c:x:x", day, EVENT, 7);
      add("c:x:x", day, VOID, -7);
    }
    assertThat(analyst.json("series?key=c:x:x&step=1d").get("points")).isEmpty();
    // The day as a whole still has no data.
    add("c:x:x", EARLY + 900, VOID, -5);
    add("c:x:x", EARLY + 1_800, EVENT, 5);

    JsonNode series = analyst.json("series?key=c:x:x&step=15m&toTime=" + (EARLY + 2_700));

    assertThat(series.get("fromTime").asLong()).isEqualTo(EARLY + 900);
    assertThat(series.findValuesAsText("value")).containsExactly("-5", "5");
  }

  @Test
  void aCreditOnAKeyWithAStarNeedsNoNote() throws Exception {
    add("c:x:*", EARLY, VOID, -5);

    assertThat(analyst.json("count?key=c:x:*").has("notes")).isFalse();
    assertThat(analyst.json("totals?counter=c&dim.b=*").has("notes")).isFalse();
  }

  private void add(String key, long time, LedgerLine.Kind kind, int value) {
    analyst.store.commit(
        counter, key, List.of(new LedgerLine(time, time, kind, "0:e", BigDecimal.valueOf(value))));
  }
}
