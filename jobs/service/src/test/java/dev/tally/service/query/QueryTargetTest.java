package dev.tally.service.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterRecord;
import dev.tally.service.http.Problem;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueryTargetTest {
  private static final Catalog KNOWN =
      Catalog.EMPTY.with(List.of(counter(1, "rides", ""), counter(2, "views", "")));

  @Test
  void aLaterReleasesCounterIsUnavailableAndTheOthersAreAnswered() {
    Catalog catalog = KNOWN.with(List.of(counter(1, "rides", ", \"aFieldToCome\": 1")));

    assertThat(QueryTarget.find(catalog, "views", null, Map.of()).counter().id()).isEqualTo(2);
    assertRefused(Problem.Code.UNAVAILABLE, catalog, "rides", null);
    assertRefused(Problem.Code.UNAVAILABLE, catalog, null, "rides");
  }

  @Test
  void otherwiseWhatIsNotThereIsUnknown() {
    assertRefused(Problem.Code.UNKNOWN_COUNTER, KNOWN, "clicks", null);
    assertRefused(Problem.Code.UNKNOWN_COUNTER, KNOWN, null, "clicks");
  }

  private static void assertRefused(Problem.Code code, Catalog catalog, String key, String name) {
    assertThatThrownBy(() -> QueryTarget.find(catalog, key, name, Map.of()))
        .isInstanceOfSatisfying(
            Problem.class, problem -> assertThat(problem.code()).isEqualTo(code));
  }

  private static Catalog.Entry counter(int id, String name, String more) {
    String json =
        """
        {"format": 1, "id": %s, "definition": {"name": "%s", "template": "%2$s"%3$s}}"""
            .formatted(id, name, more);
    return new Catalog.Entry(CounterRecord.fromJson(json), 1);
  }
}
