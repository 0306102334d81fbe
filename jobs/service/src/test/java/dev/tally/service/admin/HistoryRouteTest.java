package dev.tally.service.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.service.http.ClientPresence;
import dev.tally.service.http.Request;
import io.vertx.core.MultiMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryRouteTest {
  @ParameterizedTest
  @CsvSource({
    "1, 1",
    "2147483647, 2147483647",
    "2147483648, 2147483647",
    "9223372036854775807, 2147483647"
  })
  void beforeMayBeAnyPositiveNumber(String given, int before) {
    assertThat(HistoryRoute.before(request(given))).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-99999999999", "1e20"})
  void anyOtherIsRefused(String given) {
    assertThatThrownBy(() -> HistoryRoute.before(request(given)))
        .hasMessageStartingWith("before: ");
  }

  private static Request request(String before) {
    return new Request(
        Map.of(),
        Map.of("before", List.of(before)),
        MultiMap.caseInsensitiveMultiMap(),
        null,
        role -> true,
        new byte[0],
        new ClientPresence(),
        null);
  }
}
