package dev.tally.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Alters the released file at one place, which is under the paths if it starts with a route's
 * {@code ~1}, or else under the schemas. With no value, what is there is removed.
 */
class OpenApiChangesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ~1v1~1top                                 |                | /v1/top: is gone
          ~1v1~1count/post                          |                | /v1/count post: is gone
          ~1v1~1top/get/parameters/1                |                | query prefix: is gone
          ~1v1~1top/get/parameters/1/required       | true           | prefix: is now required
          ~1v1~1top/get/parameters/2/schema/maximum | 10             | has a tighter maximum
          ~1v1~1top/get/parameters/2/schema/default | 5              | has another default
          ~1v1~1top/get/parameters/9 | {name: a, in: query, required: true} | a: is now required
          ~1v1~1top/get/x-role                      | admin          | has another x-role
          ~1v1~1series/get/parameters/6/schema/enum | [1h, 1d]       | lost the value "15m"
          ~1v1~1events/post/responses/202           |                | response 202: is gone
          ~1v1~1events/post/requestBody/content/application~1x-ndjson | | x-ndjson: is gone
          ~1healthz/get/security                    | [{bearer: []}] | has stricter security
          Count/properties/key                      |                | json key: is gone
          Count/required                            | [key]          | always gives "value"
          Count/properties/key/type                 | integer        | gives another type
          Count/properties/key/type               | [string, "null"] | gives another type
          Receipt/properties/pending                |                | pending: is gone
          CounterFields/properties/status           |                | status: is gone
          CounterFields/properties/name/pattern     | "^a$"          | has another pattern
          CounterFields/properties/paused/readOnly  | true           | is now readOnly
          Counter/required/9                        | eventType      | requires "eventType"
          Condition/properties/op/enum/0            |                | lost the value "eq"
          Query/properties/zone                     |                | zone: is gone
          Query/properties/zone/maxLength           | 9              | has a tighter maxLength
          Query/properties/zone/enum                | [UTC]          | now limited to choices
          Query/required                            | [zone]         | now requires "zone"
          Bound/type                                | string         | accepts fewer types
          Problem/properties/code/enum/0            |                | lost the value
          """)
  void aBreakIsFound(String place, String value, String finding) throws IOException {
    assertThat(brokenBy(place, value)).anyMatch(found -> found.contains(finding));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ~1v1~1new                                   | {get: {responses: {}}}
          ~1v1~1top/post                              | {requestBody: {required: true}}
          ~1v1~1top/get/parameters/9                  | {name: a, in: query}
          ~1v1~1top/get/parameters/0/required         | false
          ~1v1~1top/get/parameters/2/schema/maximum   | 5000
          ~1v1~1top/get/responses/206                 | {description: Part}
          ~1v1~1top/get/summary                       | Other words
          Count/properties/unit                       | {type: string}
          Receipt/required/9                          | rejected
          Query/properties/and                        | {$ref: "#/components/schemas/Query"}
          Bound/type/9                                | "null"
          CounterFields/properties/aggregation/enum/9 | p99
          Problem/properties/code/enum/99             | gone
          """)
  void anAdditionPasses(String place, String value) throws IOException {
    assertThat(brokenBy(place, value)).isEmpty();
  }

  private static List<String> brokenBy(String place, String yaml) throws IOException {
    JsonNode released = new ObjectMapper().readTree(Release.first().openApi().toFile());
    JsonNode altered = released.deepCopy();
    JsonPointer at =
        JsonPointer.compile((place.startsWith("~1") ? "/paths/" : "/components/schemas/") + place);
    JsonNode holder = altered.requiredAt(at.head());
    if (holder instanceof ArrayNode list) {
      list.remove(at.last().getMatchingIndex());
      if (yaml != null) {
        list.add(new YAMLMapper().readTree(yaml));
      }
    } else if (yaml == null) {
      ((ObjectNode) holder).remove(at.last().getMatchingProperty());
    } else {
      ((ObjectNode) holder).set(at.last().getMatchingProperty(), new YAMLMapper().readTree(yaml));
    }
    // The altered file may be a later release, which must agree with itself.
    assertThat(OpenApiChanges.broken(altered, altered)).isEmpty();
    return OpenApiChanges.broken(released, altered);
  }
}
