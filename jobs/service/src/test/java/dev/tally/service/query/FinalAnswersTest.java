package dev.tally.service.query;

import static dev.tally.service.query.Analyst.DAY;
import static dev.tally.service.query.Analyst.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.bucket.LedgerLine;
import dev.tally.counter.Counter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every route with a range says when it is final, and reads it only once it knows. */
class FinalAnswersTest {
  private static final long EDGE = NOW - DAY;

  private final Analyst analyst = new Analyst();
  private final Counter counter =
      MemoryStore.closed(analyst.define("sum", ", 'itemized': true, 'cacheMillis': 60000"), EDGE);

  @BeforeEach
  void closeTheCounter() {
    analyst.know(counter);
  }

  @AfterEach
  void close() {
    analyst.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count?key=c:k",
        "series?key=c:k&step=1d",
        "top?counter=c",
        "totals?counter=c",
        "totals?counter=c&groupBy=k&step=1d&top=1",
        "lines?key=c:k"
      })
  void aFinalAnswerHasWhatTheJobStoredJustBeforeItsProgress(String path) throws Exception {
    assertThat(analyst.json(path + "&toTime=" + EDGE).has("final")).isFalse();
    analyst.store.beforeProgressRead =
        () -> {
          analyst.store.beforeProgressRead = () -> {};
          analyst.store.commit(
              counter,
              "c:k",
              List.of(
                  new LedgerLine(EDGE - 1, EDGE - 1, LedgerLine.Kind.EVENT, null, BigDecimal.TEN)));
          analyst.store.settle(counter);
        };

    JsonNode answer = analyst.json(path + "&toTime=" + EDGE);

    assertThat(answer.path("final").booleanValue()).isTrue();
    assertThat(answer.findValuesAsText("value")).containsExactly("10");
    assertThat(analyst.json(path + "&toTime=" + (EDGE + 900)).has("final")).isFalse();
    assertThat(analyst.json(path).has("final")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"series?key=c:k&step=1d", "totals?counter=c", "lines?key=c:k"})
  void csvSaysSoInAHeader(String path) throws Exception {
    assertThat(header(path, EDGE)).isEmpty();
    analyst.store.settle(counter);

    assertThat(header(path, EDGE)).contains("true");
    assertThat(header(path, EDGE + 900)).isEmpty();
  }

  @Test
  void eachQueryOfABatchIsJudgedByItself() throws Exception {
    analyst.store.settle(counter);

    JsonNode batch =
        analyst.post(
            "counts", "{'queries': [{'key': 'c:k'}, {'key': 'c:k', 'toTime': " + EDGE + "}]}");

    assertThat(batch.get("results"))
        .map(result -> result.has("final"))
        .containsExactly(false, true);
  }

  private Optional<String> header(String path, long to) throws Exception {
    return analyst.get(path + "&toTime=" + to, "text/csv").headers().firstValue("Tally-Final");
  }
}
