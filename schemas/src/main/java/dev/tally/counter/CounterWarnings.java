package dev.tally.counter;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.InvalidInput;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What is valid in a counter, and likely not what was meant. */
public final class CounterWarnings {
  /** A hyphen or a bracket alone is too common in a column's name. */
  private static final Pattern ARITHMETIC =
      Pattern.compile("(?i)\\S\\s*[*/+]\\s*\\S|\\s-\\s|^(round|ceil|floor|abs|min|max)\\(");

  private CounterWarnings() {}

  /** Each warning's message, by a code that is stable. */
  public static Map<String, String> of(CounterDefinition counter) {
    Map<String, String> warnings = new LinkedHashMap<>();
    String valueField = counter.valueField();
    if (valueField != null && looksLikeArithmetic(valueField)) {
      warnings.put(
          "arithmetic_value_field",
          "valueField %s is read as the name of one field. To compute a value, define a counter with valueExpression in its place."
              .formatted(quote(valueField)));
    }
    List<String> unread = new ArrayList<>(counter.defaults().keySet());
    unread.removeAll(counter.fieldsRead());
    if (!unread.isEmpty()) {
      warnings.put(
          "unused_default",
          "defaults has %s, which the counter does not read. Check the spelling."
              .formatted(String.join(", ", unread.stream().map(InvalidInput::quote).toList())));
    }
    return warnings;
  }

  /** Adds the member {@code warnings}, if there are any. */
  public static void addTo(ObjectNode json, CounterDefinition counter) {
    of(counter)
        .forEach(
            (code, message) ->
                json.withArrayProperty("warnings")
                    .addObject()
                    .put("code", code)
                    .put("message", message));
  }

  public static boolean looksLikeArithmetic(String field) {
    return ARITHMETIC.matcher(field).find();
  }
}
