package dev.tally.cli.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.InvalidInput;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CounterFileTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[\n\t{\"name\": \"a\", \"template\": \"é:{k}\"}, // one\n\t{\"name\": \"b\"},\n]",
        "{\"name\": \"a\", \"template\": \"é:{k}\"}\n{\"name\": \"b\"}\n",
        "{\"counters\": [{\"name\": \"a\", \"template\": \"é:{k}\"}, {\"name\": \"b\"}]}",
        "# Ours\n- name: a\n  template: é:{k}\n- name: b\n",
        "---\nname: a\ntemplate: é:{k}\n---\nname: b\n---\n",
        "counters:\n- {name: a, template: 'é:{k}'}\n- {name: b}",
      })
  void everyLayoutAndEncodingGivesTheSameCounters(String text) throws IOException {
    String windows = "\uFEFF" + text.replace("\n", "\r\n");
    for (byte[] bytes :
        List.of(text.getBytes(UTF_8), windows.getBytes(UTF_8), windows.getBytes(UTF_16LE))) {
      assertThat(read("counters", bytes))
          .hasToString("[{\"name\":\"a\",\"template\":\"é:{k}\"}, {\"name\":\"b\"}]");
    }
  }

  @Test
  void yamlKeepsTextAsTextAndNumbersExact() throws IOException {
    String values =
        "NO, on, 007, 12:30, 2024-01-01, '5', 1_0, 5, 0.12345678901234567890123, True, ~";
    assertThat(read("c.yaml", ("value: [" + values + "]").getBytes(UTF_8)).get(0).get("value"))
        .hasToString(
            "['NO','on','007','12:30','2024-01-01','5','1_0',5,0.12345678901234567890123,true,null]"
                .replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(strings = {"010", "0x1F", "+5", ".5", ".inf", "5e123456"})
  void whatOnlyYamlReadsAsANumberStaysText(String text) throws IOException {
    assertThat(read("c.yaml", ("value: " + text).getBytes(UTF_8)).get(0).get("value").textValue())
        .isEqualTo(text);
  }

  @Test
  void manyCountersCanShareAnAnchor() throws IOException {
    String text = "- &first {name: a, eventType: e}\n" + "- {<<: *first, name: b}\n".repeat(100);
    JsonNode last = read("c.yaml", text.getBytes(UTF_8)).get(100);
    assertThat(last.get("name").asText() + last.get("eventType").asText()).isEqualTo("be");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          c.json | {"name": "a"/n "template": "b"}  | line 2
          c.json | [{"name": "a"}                   | not valid JSON
          c.json | {"name": "a", "name": "b"}       | Duplicate
          c.yaml | name: a/nname: b                 | given twice
          c.yaml | {name: a, template: a:{k}}       | quote values
          c.yaml | name: !a b                       | must be quoted
          c.yaml | &a [*a]                          | nested
          c.yaml | name: é                          | UTF-8
          c.yaml | ---                              | no counters
          """)
  void aBadFileNamesItsFault(String name, String text, String fault) {
    assertThatThrownBy(() -> read(name, text.replace("/n", "\n").getBytes(ISO_8859_1)))
        .isInstanceOf(InvalidInput.class)
        .hasMessageStartingWith(name)
        .hasMessageContaining(fault);
  }

  private static List<JsonNode> read(String name, byte[] bytes) throws IOException {
    return CounterFile.read(name, new ByteArrayInputStream(bytes));
  }
}
