package dev.tally.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.core.JsonProcessingException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [1 2]    | Unexpected character '2': was expecting comma to separate Array entries
          [1 (]    | Unexpected character '(': was expecting comma to separate Array entries
          [1       | Unexpected end-of-input: expected close marker for Array
          [1}      | Unexpected close marker '}': expected ']'
          [yes]    | Unrecognized token 'yes'
          [NaN]    | Non-standard token 'NaN'
          [+1]     | Unexpected character '+' in numeric value
          // note  | Unexpected character '/'
          """)
  void namesAFaultWithoutTheParsersSettings(String text, String fault) {
    assertThat(Json.fault(failure(text))).isEqualTo(fault);
  }

  @Test
  void keepsAFaultShortAndFreeOfControlCharacters() {
    assertThat(Json.fault(failure("x".repeat(500)))).hasSize(120);
    assertThat(Json.fault(failure("x\033y"))).isEqualTo("Unrecognized token 'x?y'");
  }

  @Test
  void saysWhereTheFaultIs() {
    assertThat(Json.placeAndFault(failure("[\n\"a\tb\"]")))
        .startsWith(
            " at line 2, column 3: Illegal unquoted character ((CTRL-CHAR, code 9)): has to be escaped");
  }

  private static JsonProcessingException failure(String text) {
    return assertThrows(JsonProcessingException.class, () -> Json.MAPPER.readTree(text));
  }
}
