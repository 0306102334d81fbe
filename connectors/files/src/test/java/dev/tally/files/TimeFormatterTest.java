package dev.tally.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeFormatterTest {
  @ParameterizedTest
  @ValueSource(strings = {"2024-02-29", "1970-01-01", "0000-01-01", "+10000-01-01"})
  void timesAroundMidnightAreSpelledAsInstantsAre(String day) {
    TimeFormatter formatter = new TimeFormatter();
    Instant midnight = Instant.parse(day + "T00:00:00Z");
    for (int seconds = -130; seconds <= 130; seconds++) {
      for (int nanos : new int[] {500_000_000, 0, 1_000_000, 120_000, 1, 999_999_999}) {
        Instant time = midnight.plusSeconds(seconds).plusNanos(nanos);
        assertThat(formatter.format(time)).isEqualTo(time.toString());
      }
    }
  }
}
