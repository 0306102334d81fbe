package dev.tally.rollup.dedupe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IdFilterTest {
  /** The filter's 8,192 words take 131,072 ids, and it is scanned again after half as many. */
  private static final int BYTES = 64 << 10;

  private final Set<String> stored = new HashSet<>();
  private int scans;
  private int openScans;
  private final IdFilter filter =
      new IdFilter(
          BYTES,
          () -> {
            scans++;
            openScans++;
            return List.copyOf(stored).stream().onClose(() -> openScans--);
          });

  @Test
  void withoutIdsThereIsNoScan() {
    filter.step();
    assertThat(scans).isZero();
  }

  @Test
  void itRulesOutNothingUntilItHasSeenEveryStoredId() {
    stored.addAll(ids("old", 50_000));

    assertThat(shareHeld(ids("new", 1_000))).isEqualTo(1);
    store(ids("during", 1_000));
    filter.step();
    assertThat(shareHeld(ids("new", 1_000))).isEqualTo(1);
    filter.step();

    assertThat(openScans).isZero();
    assertThat(stored).allMatch(filter::mayHold);
    assertThat(shareHeld(ids("new", 10_000))).isLessThan(0.05);
  }

  @Test
  void itShedsExpiredIdsAndNeverLosesAStoredOne() {
    for (int round = 0; round < 40; round++) {
      stored.removeAll(new HashSet<>(ids(round - 3 + "-", 10_000)));
      store(ids(round + "-", 10_000));
      assertThat(stored).allMatch(filter::mayHold);
      filter.step();
      assertThat(stored).allMatch(filter::mayHold);
    }

    assertThat(scans).isEqualTo(6);
    assertThat(shareHeld(ids("new", 10_000))).isLessThan(0.12);
  }

  @Test
  void withTooManyIdsItRulesOutNoneAndSeldomScans() {
    stored.addAll(ids("old", 140_000));
    for (int round = 0; round < 20; round++) {
      store(ids(round + "-", 10_000));
      filter.step();
    }

    assertThat(List.of(scans, openScans)).containsExactly(1, 0);
    assertThat(shareHeld(ids("new", 1_000))).isEqualTo(1);
  }

  private void store(List<String> ids) {
    for (String id : ids) {
      filter.mayHold(id);
      filter.add(id);
      stored.add(id);
    }
  }

  private double shareHeld(List<String> ids) {
    return (double) ids.stream().filter(filter::mayHold).count() / ids.size();
  }

  private static List<String> ids(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }
}
