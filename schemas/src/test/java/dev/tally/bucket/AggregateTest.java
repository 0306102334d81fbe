package dev.tally.bucket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Aggregation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class AggregateTest {
  private static final HexFormat HEX = HexFormat.of();

  @Provide
  Arbitrary<List<Increment>> events() {
    return Combinators.combine(
            Arbitraries.integers().between(0, 5),
            Arbitraries.longs(),
            Arbitraries.integers().between(0, 38))
        .as(
            (tick, digits, scale) ->
                event(Instant.ofEpochSecond(tick / 2, tick % 2), BigDecimal.valueOf(digits, scale)))
        .list()
        .ofMaxSize(8);
  }

  @Property(tries = 1_000)
  void anyGroupingAndOrderGivesTheResultOfTheRawEvents(
      @ForAll Aggregation kind,
      @ForAll("events") List<Increment> a,
      @ForAll("events") List<Increment> b,
      @ForAll("events") List<Increment> c) {
    List<Increment> all = Stream.of(a, b, c).flatMap(List::stream).toList();
    List<Aggregate> ways =
        List.of(
            fold(kind, all),
            fold(kind, a).merge(fold(kind, b)).merge(fold(kind, c)),
            fold(kind, a).merge(fold(kind, b).merge(fold(kind, c))),
            stored(kind, stored(kind, fold(kind, c)).merge(stored(kind, fold(kind, b))))
                .merge(fold(kind, a)));
    for (Aggregate way : ways) {
      assertThat(way.figure(Percentile.MEDIAN).value()).isEqualTo(expected(kind, all));
      assertThat(way.events()).isEqualTo(all.size());
      assertThat(way.state()).isEqualTo(ways.get(0).state());
    }
  }

  @Property(tries = 150)
  void distinctHasTheSameBytesHoweverItsMembersWereSplit(
      @ForAll @IntRange(min = 1, max = 1_200) int size,
      @ForAll @IntRange(max = 100) int cutPercent,
      @ForAll @IntRange(max = 300) int overlap) {
    int cut = size * cutPercent / 100;
    Aggregate other = members(Math.max(0, cut - overlap), size);
    byte[] otherBefore = other.state();
    Aggregate merged = stored(Aggregation.DISTINCT, members(0, cut)).merge(other);
    assertThat(merged.state()).isEqualTo(members(0, size).state());
    assertThat(other.state()).isEqualTo(otherBefore);
  }

  @Test
  void wholeNumbersSumPastTheRangeOfALong() {
    for (String each : List.of("999999999999999999", "-999999999999999999")) {
      Aggregate half = new Aggregate(Aggregation.SUM);
      for (int i = 0; i < 50; i++) {
        half.add(event(Instant.EPOCH, new BigDecimal(each)));
      }
      assertThat(
              new Aggregate(Aggregation.SUM)
                  .merge(half)
                  .merge(half)
                  .figure(Percentile.MEDIAN)
                  .value())
          .isEqualByComparingTo(each + "00");
    }
  }

  @Test
  void amountsOfMixedScalesSumExactlyPastTheRangeOfALong() {
    Aggregate sum = new Aggregate(Aggregation.SUM);
    for (int round = 0; round < 20; round++) {
      for (String amount : List.of("7", "9999999999999999.99", "0.5", "-0.00", "1E+1")) {
        sum.add(event(Instant.EPOCH, new BigDecimal(amount)));
      }
    }
    sum.add(event(Instant.EPOCH, new BigDecimal("0.001")));

    assertThat(
            new Aggregate(Aggregation.SUM).merge(sum).merge(sum).figure(Percentile.MEDIAN).value())
        .isEqualTo("400000000000000699.602");
  }

  @Test
  void distinctIsExactUpTo512() {
    for (int size = 0; size <= 512; size++) {
      assertThat(members(0, size).merge(members(0, size)).figure(Percentile.MEDIAN).value())
          .isEqualByComparingTo("" + size);
    }
  }

  @Test
  void distinctHasAStandardErrorUnderOnePercent() {
    int trials = 100;
    for (int size : new int[] {600, 5_000, 60_000}) {
      double squares = 0;
      for (int trial = 0; trial < trials; trial++) {
        double found = members(trial * size, (trial + 1) * size).value().doubleValue();
        squares += Math.pow(found / size - 1, 2);
      }
      assertThat(Math.sqrt(squares / trials)).as("at %s members", size).isLessThan(0.01);
    }
  }

  /** The hashes are XXH3-64's published ones for "a" and "abc". */
  @Test
  void storedStatesNeverChange() throws Exception {
    Aggregate few = new Aggregate(Aggregation.DISTINCT);
    few.add(new Increment(null, "k", Instant.EPOCH, BigDecimal.ONE, "abc"));
    few.add(new Increment(null, "k", Instant.EPOCH, BigDecimal.ONE, "a"));
    assertThat(HEX.formatHex(few.state())).isEqualTo("0100e6c632b61e964e1f78af5f94892f3950");

    Aggregate many = members(0, 10_000);
    assertThat(many.state()).hasSize(8_194).startsWith(1, 1);
    String digest = HEX.formatHex(MessageDigest.getInstance("SHA-256").digest(many.state()));
    assertThat(digest + " " + many.figure(Percentile.MEDIAN).value())
        .isEqualTo("6157f09885d227a05c5f4baa724b626062ffdb0e87d5ad30204c2260c1cfa7bc 10009");

    Increment last = event(Instant.ofEpochSecond(0x67748580, 5), BigDecimal.TEN);
    assertThat(HEX.formatHex(fold(Aggregation.LATEST, List.of(last)).state()))
        .isEqualTo("01000000006774858000000005");
    assertThat(Arrays.stream(Aggregation.values()).map(kind -> kind.code() + kind.label()))
        .containsExactly(
            "1count", "2sum", "3min", "4max", "5avg", "6latest", "7distinct", "8percentile");
  }

  @Test
  void aStateFromALaterReleaseIsRefused() {
    assertThatThrownBy(
            () -> Aggregate.ofStored(Aggregation.LATEST, BigDecimal.ONE, 1, new byte[] {3}))
        .hasMessageContaining("format version 3");
  }

  private static BigDecimal expected(Aggregation kind, List<Increment> events) {
    List<BigDecimal> values = events.stream().map(Increment::value).sorted().toList();
    BigDecimal sum = values.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
    if (events.isEmpty()) {
      return List.of("count", "sum", "distinct").contains(kind.label()) ? sum : null;
    }
    BigDecimal result =
        switch (kind) {
          case COUNT, SUM -> sum;
          case MIN -> values.get(0);
          case MAX -> values.get(values.size() - 1);
          case AVG -> sum.divide(BigDecimal.valueOf(values.size()), 12, RoundingMode.HALF_EVEN);
          case DISTINCT -> BigDecimal.valueOf(values.stream().map(v -> "" + v).distinct().count());
          case PERCENTILE -> DecimalBins.value(DecimalBins.of(values.get((values.size() - 1) / 2)));
          case LATEST ->
              events.stream()
                  .max(Comparator.comparing(Increment::time).thenComparing(Increment::value))
                  .orElseThrow()
                  .value();
        };
    return new BigDecimal(result.stripTrailingZeros().toPlainString());
  }

  private static Increment event(Instant time, BigDecimal value) {
    return new Increment(null, "k", time, value, value.toString());
  }

  private static Aggregate members(int from, int to) {
    Aggregate set = new Aggregate(Aggregation.DISTINCT);
    for (int i = from; i < to; i++) {
      set.add(new Increment(null, "k", Instant.EPOCH, BigDecimal.ONE, Integer.toString(i)));
    }
    return set;
  }

  private static Aggregate fold(Aggregation kind, List<Increment> events) {
    Aggregate folded = new Aggregate(kind);
    events.forEach(folded::add);
    return folded;
  }

  private static Aggregate stored(Aggregation kind, Aggregate total) {
    return Aggregate.ofStored(kind, total.value(), total.events(), total.cell());
  }
}
