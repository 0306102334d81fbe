package dev.tally.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class JobProgressTest {
  private static final UUID RUN = new UUID(0, 1);
  private static final KeyGroups LOW = new KeyGroups(0, 359);
  private static final KeyGroups HIGH = new KeyGroups(360, 719);
  private static final SourcePartition EVENTS = new SourcePartition("events", "id", 0);

  @Provide
  Arbitrary<List<KeyGroups>> ranges() {
    return Arbitraries.of(0, 1, 239, 240, 359, 360, 718, 719)
        .tuple2()
        .map(t -> new KeyGroups(Math.min(t.get1(), t.get2()), Math.max(t.get1(), t.get2())))
        .list()
        .ofMaxSize(14);
  }

  @Property
  void theCoverIsEachGroupsNewestProgress(@ForAll("ranges") List<KeyGroups> oldestFirst) {
    List<OwnerProgress> recorded = new ArrayList<>();
    OwnerProgress[] newest = new OwnerProgress[KeyGroups.COUNT];
    for (KeyGroups groups : oldestFirst) {
      OwnerProgress progress = progress(groups, recorded.size());
      recorded.add(progress);
      Arrays.fill(newest, groups.first(), groups.last() + 1, progress);
    }
    Set<OwnerProgress> expected = new HashSet<>(Arrays.asList(newest));
    assertThat(JobProgress.of(recorded, null).cover())
        .containsExactlyInAnyOrderElementsOf(expected.contains(null) ? Set.of() : expected);
  }

  @Test
  void theSlowestLiveOwnerDecides() {
    JobProgress jobProgress =
        JobProgress.of(
            List.of(progress(KeyGroups.ALL, 1), progress(LOW, 9), progress(HIGH, 5)), null);
    assertThat(jobProgress.stored().lag(Map.of(EVENTS, new OffsetRange(0, 9)))).isEqualTo(4);
    assertThat(jobProgress.stored().completeThrough()).isEqualTo(5);
    assertThat(jobProgress.silence(Instant.ofEpochSecond(12))).isEqualTo(Duration.ofSeconds(7));
    assertThat(JobProgress.of(List.of(progress(LOW, 9)), null).stored()).isNull();
  }

  @Test
  void aHaltStandsUntilTheJobIsSeenToGoOn() {
    HaltRecord own = new HaltRecord(RUN, Instant.ofEpochSecond(100), "why");
    HaltRecord ofACopy = new HaltRecord(new UUID(0, 2), own.at(), "why");
    assertThat(stopReason(own, 101, 102)).isEqualTo("why");
    assertThat(stopReason(own, 99, 200)).isEqualTo("why");
    assertThat(stopReason(own, 200, 200)).isNull();
    assertThat(stopReason(ofACopy, 99, 99)).isEqualTo("why");
    assertThat(stopReason(ofACopy, 99, 101)).isNull();
    assertThat(JobProgress.of(List.of(), own).stopReason()).isEqualTo("why");
  }

  private static String stopReason(HaltRecord halt, long low, long high) {
    return JobProgress.of(List.of(progress(LOW, low), progress(HIGH, high)), halt).stopReason();
  }

  private static OwnerProgress progress(KeyGroups groups, long tick) {
    InputPosition position = new InputPosition(Map.of(EVENTS, tick), 1, tick, 1, Map.of());
    return new OwnerProgress(groups, tick, RUN, Instant.ofEpochSecond(tick), position);
  }
}
