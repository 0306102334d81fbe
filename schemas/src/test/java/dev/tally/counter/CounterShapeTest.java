package dev.tally.counter;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class CounterShapeTest {
  private static final int DAY = 86_400;

  @Property
  void rowsExpireADayAfterTheirDeadlineWheneverTheyAreWritten(
      @ForAll @IntRange(min = 1, max = 3_650) int days,
      @ForAll @LongRange(min = 400_000_000, max = 4_000_000_000L) long now,
      @ForAll @IntRange(max = 3_651) int age) {
    CounterShape shape = new CounterShape(1, Aggregation.SUM, days);
    long day = (now / DAY + 1 - age % (days + 2)) * DAY;
    assertThat(day).isGreaterThanOrEqualTo(shape.retainedFrom(now));
    long deadline = now + shape.timeToLive(day, now) - DAY;
    assertThat(shape.retainedFrom(deadline - 1)).isEqualTo(day);
    assertThat(shape.retainedFrom(deadline)).isGreaterThan(day);
  }

  @Property
  void aPeriodHoldsItsTimesAndMeetsTheNext(
      @ForAll Aggregation kind, @ForAll @LongRange(max = 4_000_000_000L) long time) {
    CounterShape shape = new CounterShape(1, kind, 0);
    int period = shape.period(time);
    long end = shape.periodEnd(period);
    assertThat(time).isBetween(shape.periodStart(period), end - 1);
    assertThat(shape.periodStart(shape.period(end))).isEqualTo(end);
  }

  @Test
  void aPeriodIsTheYearOrForDistinctTheMonth() {
    assertThat(new CounterShape(1, Aggregation.SUM, 0).period(1_727_215_430)).isEqualTo(2024);
    assertThat(new CounterShape(1, Aggregation.DISTINCT, 0).period(1_727_215_430))
        .isEqualTo(202409);
  }

  @Test
  void withoutRetentionNothingExpires() {
    CounterShape shape = new CounterShape(1, Aggregation.SUM, CounterShape.FOR_EVER);
    assertThat(shape.timeToLive(0, 1_727_215_430)).isZero();
    assertThat(shape.retainedFrom(1_727_215_430)).isNegative();
  }
}
