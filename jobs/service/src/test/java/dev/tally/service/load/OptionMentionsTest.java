package dev.tally.service.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.InvalidInput;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionMentionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Give --time-field time for a date, or --time-field date,time for | Give <timeField=time> for a date, or <timeField=date,time> for
      --time-field names another field.                | <timeField> names another field.
      --time-field "Day,Start of shift" reads it.      | <timeField=Day,Start of shift> reads it.
      as in --time-field "DATE,START".                 | as in <timeField~DATE,START>.
      --zone-field "tz" reads it, and --zone another.  | <zoneField=tz> reads it, and <zone> another.
      as in --id-field Invoice No,OTHER. To count      | as in <idField~Invoice No,OTHER>. To count
      Give --encoding utf-16le.                        | Give <encoding=utf-16le>.
      as in --encoding windows-1251.                   | as in <encoding~windows-1251>.
      is 1 with --decimal-mark point, and              | is 1 with <decimalMark=point>, and
      --zone: "x" is not, nor --other or a--type       | <zone>: "x" is not, nor --other or a--type
      """)
  void aFlagBecomesAMentionWithItsValue(String message, String pieces) {
    assertThat(shown(message, "f")).isEqualTo(pieces);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--type", "a --type b", "5\" pipe", "a\" --type b", "\"", "", "a ", " --type"})
  void usersTextStaysAsItIs(String cell) {
    String text = "The cell " + InvalidInput.quote(cell) + " needs ";

    assertThat(shown(text + "--sheet, as \"b\" does.", "f"))
        .isEqualTo(text + "<sheet>, as \"b\" does.");
  }

  @Test
  void soDoesTheFilesName() {
    assertThat(shown("a --type \": Give --type.", "a --type \""))
        .isEqualTo("a --type \": Give <type>.");
  }

  private static String shown(String message, String fileName) {
    return OptionMentions.split(message, fileName)
        .valueStream()
        .map(piece -> piece.isTextual() ? piece.asText() : shown(piece))
        .collect(Collectors.joining());
  }

  private static String shown(JsonNode mention) {
    return "<"
        + mention.path("option").asText()
        + (mention.has("value") ? "=" + mention.get("value").asText() : "")
        + (mention.has("example") ? "~" + mention.get("example").asText() : "")
        + ">";
  }
}
