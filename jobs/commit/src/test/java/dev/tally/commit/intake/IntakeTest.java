package dev.tally.commit.intake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.commit.ReplayShares;
import dev.tally.store.Activity;
import dev.tally.store.OffsetRange;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IntakeTest {
  private static final String EVENT = "'id': 'x', 'k': 'a', 'v': 400, 'time': " + Desk.MARCH;
  private static final String AMEND = "'tallyaction': 'amend', 'id': 'x', 'k': 'b', 'v': 40";
  private static final String VOID = "'tallyaction': 'void', 'id': 'x'";

  private final Desk desk = new Desk();

  @Test
  void eachAppliesOnceAndTheIdStaysSpent() {
    desk.define(1, "'itemized': true");
    desk.define(2, "'itemized': false");

    assertThat(desk.send(EVENT)).containsExactly("c2:a 400 in March", "c1:a event 400 in March");
    assertThat(desk.send(AMEND))
        .containsExactly("c2 not_itemized", "c1:a void -400 in March", "c1:b amend 40 in April");
    // It has no time, and so a new one whenever it is sent.
    desk.nowSecond += 3_600;
    assertThat(desk.send(AMEND)).containsExactly("c2 not_itemized");
    assertThat(desk.send(VOID)).containsExactly("c2 not_itemized", "c1:b void -40 in April");
    assertThat(desk.send(VOID)).containsExactly("c2 not_itemized");
    assertThat(desk.send(EVENT)).isEmpty();
  }

  @Test
  void aVoidIsRejectedUntilItsEventComesAndStillHolds() {
    desk.define(1, "'itemized': true");

    assertThat(desk.send(VOID)).containsExactly("c1 unknown_event");
    assertThat(desk.send(VOID)).containsExactly("c1 unknown_event");
    assertThat(desk.send(EVENT)).isEmpty();
    assertThat(desk.send(VOID)).isEmpty();
    assertThat(desk.send(AMEND)).containsExactly("c1:b amend 40 in April");
  }

  @Test
  void anAmendThatIsFilteredTakesBackAndOneThatIsUnusableChangesNothing() {
    desk.define(1, "'itemized': true, 'filter': [{'field': 'k', 'op': 'eq', 'value': 'a'}]");
    desk.send(EVENT);

    assertThat(desk.send("'tallyaction': 'amend', 'id': 'x', 'k': 'a', 'v': 'many'"))
        .containsExactly("c1 bad_field");
    assertThat(desk.send(AMEND)).containsExactly("c1:a void -400 in March");
  }

  @Test
  void everyElementOfAnEventIsTakenBack() {
    desk.define(1, "'itemized': true, 'each': 'items'");
    desk.send("'id': 'x', 'items': [{'k': 'a', 'v': 1}, {'k': 'b', 'v': 2}]");

    assertThat(desk.send(VOID)).containsExactly("c1:a void -1 in April", "c1:b void -2 in April");
  }

  @Test
  void aReplayedAmendDoesNotUndoALaterOne() {
    desk.define(1, "'itemized': true");
    desk.send(AMEND);

    assertThat(desk.read(Desk.FIRST, 5, null, "'tallyaction': 'amend', " + EVENT)).isEmpty();
    assertThat(desk.read(Desk.SECOND, 5, null, "'tallyaction': 'amend', " + EVENT)).hasSize(2);
  }

  @Test
  void oneCountersChangeDoesNotProlongAnothersMemory() {
    desk.define(1, "'itemized': true");
    desk.send(EVENT);
    desk.nowSecond += Desk.WINDOW.toSeconds();
    desk.define(2, "'itemized': true");
    assertThat(desk.send(EVENT)).containsExactly("c2:a event 400 in March");

    desk.nowSecond++;
    assertThat(desk.send(VOID)).containsExactly("c1 unknown_event", "c2:a void -400 in March");
  }

  @Test
  void aClosedPeriodRejectsWhatTouchesItButNotARepeat() {
    desk.define(1, "'itemized': true");
    desk.define(2, "'itemized': false");
    desk.send(EVENT);
    desk.send("'id': 'open', 'k': 'a', 'v': 1");
    desk.close(1);
    desk.close(2);

    assertThat(desk.send(EVENT)).isEmpty();
    assertThat(desk.send(EVENT.replace("'x'", "'y'"))).containsExactly("c2 closed", "c1 closed");
    assertThat(desk.send(EVENT.replace("'id'", "'no'"))).containsExactly("c1 closed", "c2 closed");
    assertThat(desk.send(VOID)).endsWith("c1 closed").hasSize(2);
    assertThat(desk.send(AMEND)).endsWith("c1 closed").hasSize(2);
    assertThat(desk.send("'tallyaction': 'amend', " + EVENT.replace("'x'", "'open'")))
        .endsWith("c1 closed")
        .hasSize(2);
    assertThat(desk.read(Desk.FIRST, 99, null, EVENT.replace("'x'", "'y'")))
        .containsExactly("c2:a 400 in March", "c1:a event 400 in March");
  }

  @Test
  void anAmendThatOvertookItsEventIsUndoneAndReported() {
    desk.define(1, "'itemized': true");
    desk.close(1);
    desk.send(AMEND);

    assertThat(desk.read(Desk.SECOND, 99, null, EVENT))
        .containsExactly(
            "c1:a event 400 in March", "c1:b void -40 in April", "c1 closed of events-0@100");
  }

  @Test
  void aBackfillAfterTheCloseIsNotCarriedIntoTheNextBill() {
    desk.define(1, "'late': 'carry'");
    desk.close(1);
    Map<Integer, List<OffsetRange>> shares = Map.of(1, List.of(new OffsetRange(0, 50)));

    assertThat(desk.read(Desk.FIRST, 5, new ReplayShares(shares, Map.of(1, 50L)), EVENT))
        .containsExactly("c1 closed");
    assertThat(
            desk.read(
                Desk.FIRST,
                150,
                new ReplayShares(Map.of(1, List.of(new OffsetRange(0, 200))), Map.of(1, 200L)),
                EVENT))
        .containsExactly("c1 closed");
    assertThat(desk.read(Desk.FIRST, 5, new ReplayShares(shares, Map.of()), EVENT))
        .containsExactly("c1:a 400 in March");
    assertThat(desk.send(EVENT.replace("'x'", "'y'"))).containsExactly("c1:a 400 in April");
  }

  @Test
  void anErasedKeyThatIsReadLateIsNotRememberedWithItsId() {
    desk.define(1, "'itemized': true");
    desk.erase(70, "a", 100);

    assertThat(desk.read(Desk.FIRST, 5, null, EVENT))
        .containsExactly("c1:a event 400 in March after 69");
    assertThat(desk.holdings.toString()).doesNotContain("c1:a");
    assertThat(desk.send("'tallyaction': 'amend', " + EVENT)).isEmpty();
    assertThat(desk.send(AMEND)).containsExactly("c1:b amend 40 in April after 70");
  }

  @Test
  void activityHasOneOutcomeForEachEventAndCounter() {
    desk.define(1, "'itemized': true, 'filter': [{'field': 'k', 'op': 'eq', 'value': 'a'}]");
    desk.define(2, "'each': 'items'");
    desk.define(3, "'paused': true");

    desk.send(EVENT + ", 'items': [1, 2]");
    desk.send(EVENT + ", 'items': []");
    desk.send("'k': 'b', 'v': 1, 'items': [1, 2]");
    desk.send("'k': 'a', 'v': 1, 'time': 'soon'");
    desk.send(VOID);
    desk.send("'type': 'other'");

    assertThat(outcomes(1)).containsExactly(2L, 1L, 1L, 1L);
    assertThat(outcomes(2)).containsExactly(2L, 1L, 0L, 2L);
    assertThat(outcomes(3)).containsOnly(0L);
    assertThat(Activity.fromJson(desk.activity.toJson()).unmatched())
        .isEqualTo(Map.of("other", 1L));
  }

  @Test
  void aBackfillCallsNeitherAnUnusableNorAnExpiredEventFiltered() {
    desk.define(1, "'retentionDays': 1");
    var shares = new ReplayShares(Map.of(1, List.of(new OffsetRange(0, 50))), Map.of(1, 50L));

    assertThat(desk.read(Desk.FIRST, 1, shares, "'k': 'a', 'v': 1, 'time': 'soon'")).isEmpty();
    assertThat(desk.read(Desk.FIRST, 2, shares, "'k': 'a', 'v': 1, 'time': '2020-01-01'"))
        .isEmpty();
    desk.read(Desk.FIRST, 3, shares, "'k': 'a', 'v': 1");

    assertThat(outcomes(1)).containsExactly(1L, 0L, 0L, 1L);
  }

  private List<Long> outcomes(int counterId) {
    return Stream.of(Activity.Outcome.values())
        .map(outcome -> desk.activity.events(counterId, outcome))
        .toList();
  }
}
