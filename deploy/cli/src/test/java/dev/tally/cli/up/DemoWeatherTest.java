package dev.tally.cli.up;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DemoWeatherTest {
  @Test
  void aPeriodGivesTheSameEventsHoweverItIsSplitOnTheGrid() {
    assertThat(events(1_000, 2_000))
        .hasSize(4 * DemoWeather.CITIES.size())
        .doesNotHaveDuplicates()
        .startsWith(events(1_000, 1_500).toArray(String[]::new))
        .endsWith(events(1_500, 2_000).toArray(String[]::new));
  }

  @Test
  void aClockThatWentBackGivesNothing() {
    assertThat(events(2_000, 1_999)).isEmpty();
  }

  private static List<String> events(long from, long to) {
    return DemoWeather.between(from, to).stream().map(event -> new String(event, UTF_8)).toList();
  }
}
