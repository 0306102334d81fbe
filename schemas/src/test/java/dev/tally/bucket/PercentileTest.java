package dev.tally.bucket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Aggregation;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PercentileTest {
  private static final Counter COUNTER =
      Counter.of(
          1,
          CounterJson.read(
              Json.object()
                  .put("name", "c")
                  .put("template", "c")
                  .put("aggregation", "percentile")));

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 37})
  void everyPercentileIsWithinOnePercentOfTheValueOfNearestRank(int powersOfTen) {
    Random random = new Random(powersOfTen);
    for (int size : new int[] {1, 2, 7, 100, 20_000}) {
      List<BigDecimal> values = new ArrayList<>();
      Aggregate[] buckets = Stream.generate(() -> of()).limit(5).toArray(Aggregate[]::new);
      for (int i = 0; i < size; i++) {
        int scale = 6 + random.nextInt(-powersOfTen, powersOfTen + 1);
        values.add(
            BigDecimal.valueOf(random.nextInt(-99_999, 999_999) * random.nextLong(4), scale));
        buckets[random.nextInt(buckets.length)].merge(of(values.get(i)));
      }
      Aggregate total = of();
      Arrays.stream(buckets).map(PercentileTest::stored).forEach(total::merge);
      assertThat(total.state()).isEqualTo(of(values.toArray(BigDecimal[]::new)).state());

      Collections.sort(values);
      for (int tenths = 0; tenths <= 1_000; tenths += tenths < 990 ? 5 : 1) {
        BigDecimal right = values.get(Math.max(1, (tenths * size + 999) / 1_000) - 1);
        Figure found = total.figure(new Percentile(BigDecimal.valueOf(tenths, 1)));
        assertThat(found.estimated()).isTrue();
        assertThat(found.value().subtract(right).abs())
            .isLessThanOrEqualTo(right.abs().movePointLeft(2));
      }
    }
  }

  @Test
  void noValueMovesByOnePercentAndNoneOfTwoDigitsMovesAtAll() {
    for (int digits = 10_000; digits < 100_000; digits++) {
      for (int scale : new int[] {-33, 4, 104}) {
        BigDecimal value = BigDecimal.valueOf(digits % 2 == 0 ? digits : -digits, scale);
        BigDecimal moved = DecimalBins.value(DecimalBins.of(value)).subtract(value).abs();
        BigDecimal most = digits % 1_000 == 0 ? BigDecimal.ZERO : value.abs().movePointLeft(2);
        assertThat(moved).isLessThanOrEqualTo(most);
      }
    }
  }

  @Test
  void withNoValuesThereIsNoAnswer() {
    assertThat(of().figure(Percentile.MEDIAN)).isEqualTo(new Figure(null, false));
  }

  @Test
  void theStoredStateNeverChanges() {
    Aggregate total =
        of(
            Stream.of("-1", "0", "12.95", "13", "1e37")
                .map(BigDecimal::new)
                .toArray(BigDecimal[]::new));
    assertThat(HexFormat.of().formatHex(total.cell()))
        .isEqualTo("010000000000000005ff500181af0101bfb001028d3101");
  }

  @Test
  void fifteenPowersOfTenFitTheRoomThatQueriesSetAside() {
    Aggregate wide = of();
    for (short bin = 20_000; bin < 20_000 + 15 * 175; bin++) {
      wide.merge(of(Collections.nCopies(200, DecimalBins.value(bin)).toArray(BigDecimal[]::new)));
    }
    assertThat(stored(wide).weight()).isLessThan(Aggregate.maxBytes(Aggregation.PERCENTILE));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "100.1", "NaN", "p95", "1e-999999999", "95%"})
  void aBadPercentileIsNamed(String text) {
    assertThatThrownBy(() -> Percentile.of(text, COUNTER)).hasMessageStartingWith("p: ");
  }

  private static Aggregate of(BigDecimal... values) {
    Aggregate total = new Aggregate(Aggregation.PERCENTILE);
    for (BigDecimal value : values) {
      total.add(new Increment(COUNTER, "c", Instant.EPOCH, value, null));
    }
    return total;
  }

  private static Aggregate stored(Aggregate total) {
    return Aggregate.ofStored(Aggregation.PERCENTILE, total.value(), total.events(), total.cell());
  }
}
