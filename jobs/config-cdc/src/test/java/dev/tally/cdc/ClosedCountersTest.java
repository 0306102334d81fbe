package dev.tally.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Closings;
import dev.tally.counter.InputCut;
import dev.tally.mysql.CounterRow;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Nothing but a later closing changes what the topic says is closed. */
class ClosedCountersTest extends ReconcilerFixture {
  private static final Closings MARCH =
      Closings.NONE.then(9_000, false, InputCut.NONE, Instant.EPOCH);
  private static final Closings APRIL = MARCH.then(18_000, false, InputCut.NONE, Instant.EPOCH);

  @Test
  void aRowThatUsesNothingNewKeepsItsRevisionAndItsRecord() {
    CounterRow row = row(1, "a", "a:{k}");
    String content =
        """
        {"name":"a","template":"a:{k}","eventType":"e","aggregation":"count","valueField":null,"filter":[],\
        "description":"","retentionDays":null,"cacheMillis":0,"paused":false,"backfill":false,"updatedAt":1}""";

    assertThat(row.revision()).isEqualTo("1/" + UUID.nameUUIDFromBytes(content.getBytes(UTF_8)));
    assertThat(restartWith(row).get(0).toJson()).doesNotContain("itemized", "\"late", "clos");
  }

  @Test
  void anOldCopyOfTheRowReopensNothingAndALaterClosingDoes() {
    restartWith(closed(1, "a", APRIL));
    write(closed(1, "a", MARCH));
    assertThat(closings(1)).isEqualTo(APRIL);

    truncate();
    restartWith(closed(1, "a", Closings.NONE));
    assertThat(closings(1)).isEqualTo(APRIL);

    Closings reopened = APRIL.then(0, false, InputCut.NONE, Instant.EPOCH);
    write(closed(1, "a", reopened));
    assertThat(closings(1)).isEqualTo(reopened);
  }

  @Test
  void aClosingThatWasEditedInPlaceStaysAsItWas() {
    restartWith(closed(1, "a", APRIL));

    write(closed(1, "a", MARCH.then(900, false, InputCut.NONE, Instant.EPOCH)));

    assertThat(closings(1)).isEqualTo(APRIL);
  }

  @Test
  void countersThatTradeNamesStayClosedAtEveryStep() {
    restartWith(closed(1, "a", APRIL), closed(2, "b", APRIL));

    assertThat(write(closed(1, "b", APRIL), closed(2, "a", APRIL)))
        .hasSize(3)
        .allSatisfy(record -> assertThat(record.definition().closings()).isEqualTo(APRIL));
  }

  @Test
  void aTimeThatWasSetByHandIsInvalidAndMovesNothing() {
    restartWith(closed(1, "a", APRIL));

    write(row(1, "a", 9_000L, APRIL));

    assertThat(record(1).error()).contains("POST /v1/counters/a/close", "18000");
    assertThat(closings(1)).isEqualTo(APRIL);
  }

  @Test
  void aRowThatOnlyGotAClosedCountersIdDoesNotTakeItsClosings() {
    restartWith(closed(1, "a", APRIL));
    delete(1);

    assertThat(closed(1, "a", Closings.NONE).closingsGiven(topic)).isEqualTo(APRIL);
    assertThat(row(1, "other", "other:{k}").closingsGiven(topic)).isEqualTo(Closings.NONE);
  }

  private Closings closings(int id) {
    return topic.byId(id).definition().closings();
  }

  private static CounterRow closed(int id, String name, Closings closings) {
    return row(id, name, closings.before(), closings);
  }

  private static CounterRow row(int id, String name, Long closedBefore, Closings closings) {
    Map<String, Object> columns =
        new HashMap<>(Map.of("id", id, "name", name, "template", "c" + id, "aggregation", "count"));
    columns.put("closed_before", closedBefore);
    columns.put("closings", Objects.toString(closings.toJson(), null));
    return CounterRow.from(columns::get, null);
  }
}
