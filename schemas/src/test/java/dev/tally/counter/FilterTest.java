package dev.tally.counter;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          eq     | 7            | [7, 7.0, "7", "007", 7e0]   | [8, "x", true, null, {}]
          eq     | "7"          | [7, 7.0, "7"]               | ["007", "7.0", null]
          eq     | true         | [true, "true"]              | [false, 1, "True", null]
          eq     | "Zürich"     | ["Zu\\u0308rich"]           | ["zürich"]
          eq     | "null"       | ["null"]                    | [null, {}, "\\ud800"]
          ne     | "hail"       | ["rain", null, 1, []]       | ["hail"]
          in     | [1, "a"]     | [1.0, "1", "a"]             | [2, "A", null]
          notIn  | [1, "a"]     | [2, null]                   | [1, "a"]
          lt     | 9            | [8.99, "-10", "1e-999999"]  | [9, "10", "a", null, true]
          lte    | 9            | [9.0, "9"]                  | [10, null]
          gt     | "9"          | [10, "10", "1e999999999"]   | [9, "NaN", null, "1٠"]
          gte    | "2025-01-01" | ["2025-01-01", "2025-02"]   | ["2024-12-31", 3000, null]
          prefix | "40"         | ["40x", 404]                | ["140", null, []]
          exists | true         | [0, false, "a", {}]         | [null, ""]
          exists | false        | [null, ""]                  | [0, false]
          """)
  void aConditionHoldsForSomeValuesAndNotOthers(String op, String operand, String yes, String no)
      throws IOException {
    List<Condition> filter =
        FilterJson.read(
            Json.MAPPER.readTree(
                "[{\"field\": \"f\", \"op\": \"%s\", \"value\": %s}]".formatted(op, operand)));
    Condition.Check check = filter.get(0).compile();
    for (JsonNode value : Json.MAPPER.readTree(yes)) {
      assertThat(check.holds(FieldValue.of(value))).as("%s", value).isTrue();
    }
    for (JsonNode value : Json.MAPPER.readTree(no)) {
      assertThat(check.holds(FieldValue.of(value))).as("%s", value).isFalse();
    }
    assertThat(FilterJson.read(Json.MAPPER.readTree(FilterJson.write(filter).toString())))
        .isEqualTo(filter);
  }
}
