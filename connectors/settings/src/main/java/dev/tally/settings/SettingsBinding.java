package dev.tally.settings;

import static dev.tally.settings.SettingsMapper.DEFAULTS;
import static dev.tally.settings.SettingsMapper.MAPPER;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Has Jackson bind the given values over the defaults. Jackson stops at a problem and quotes the
 * value, so each problem is put in other words, its value is left out, and Jackson starts again.
 */
record SettingsBinding(GivenSettings given) {
  private static final Map<Class<?>, String> EXPECTED =
      Map.of(
          int.class, "a whole number",
          boolean.class, "true or false",
          Duration.class, "a whole number with a unit (ms, s, m, h or d), such as 500ms",
          String.class, "a single value",
          Secret.class, "a single value",
          ArrayList.class, "a list",
          LinkedHashMap.class, "a group of name: value entries",
          Settings.Auth.class, "none, or hold tokens");

  /** A setting with a problem keeps its default. */
  Settings bind() {
    SettingRules.forEachUnmet(
        MAPPER.valueToTree(bindTypes()), (at, demand) -> given.refuse(at, name(at) + " " + demand));
    // The whole setting goes: half a token or source would mislead the checks between settings.
    for (JsonPointer at : given.refused) {
      if (given.values.get(at.getMatchingProperty()) instanceof ObjectNode group) {
        group.remove(at.tail().getMatchingProperty());
      }
    }
    return bindTypes();
  }

  private Settings bindTypes() {
    while (true) {
      try {
        return MAPPER.convertValue(over("", DEFAULTS, given.values), Settings.class);
      } catch (IllegalArgumentException e) {
        if (!(e.getCause() instanceof JsonMappingException problem)) {
          throw e;
        }
        JsonPointer at = JsonPointer.empty();
        for (JsonMappingException.Reference step : problem.getPath()) {
          String field = step.getFieldName();
          at = field == null ? at.appendIndex(step.getIndex()) : at.appendProperty(field);
        }
        given.refuse(at, describe(problem, at));
        leaveOut(at);
      }
    }
  }

  /** A name with no value keeps its default, and a list of words may be joined by commas. */
  private static JsonNode over(String name, JsonNode defaults, JsonNode value) {
    if (defaults instanceof ObjectNode group && value.isObject()) {
      ObjectNode merged = group.deepCopy();
      value.forEachEntry((key, member) -> merged.set(key, over(key, group.path(key), member)));
      return merged;
    }
    if (defaults.isArray() && value.isTextual() && !name.equals("tokens")) {
      return MAPPER.valueToTree(
          Stream.of(value.asText().split(",", -1)).map(String::strip).toList());
    }
    return value.isNull() && !defaults.isMissingNode() ? defaults : value;
  }

  /** An item takes its list with it, since the items after it would otherwise be renumbered. */
  private void leaveOut(JsonPointer at) {
    if (!(given.values.at(at.head()) instanceof ObjectNode group)
        || group.remove(at.last().getMatchingProperty()) == null) {
      leaveOut(at.head());
    }
  }

  private String describe(JsonMappingException problem, JsonPointer at) {
    if (!(problem instanceof UnrecognizedPropertyException unknown)) {
      // Of the creators, only that of Auth refuses a value.
      Class<?> type =
          problem instanceof MismatchedInputException wrong
              ? wrong.getTargetType()
              : Settings.Auth.class;
      return name(at) + " must be " + expected(type);
    }
    List<String> known = unknown.getKnownPropertyIds().stream().map(String::valueOf).toList();
    String nearest = SettingNames.nearest(unknown.getPropertyName(), known);
    // A name with no value may be the tail of an unquoted secret, cut off at a comma.
    return "%s is not a setting. Did you mean %s?"
        .formatted(
            given.values.at(at).isNull() ? "a name with no value" : name(at),
            name(at.head().appendProperty(nearest)));
  }

  /** What completes the sentence "It must be …". */
  private static String expected(Class<?> type) {
    if (type.isEnum()) {
      JsonNode choices = MAPPER.valueToTree(type.getEnumConstants());
      return "one of " + String.join(", ", choices.valueStream().map(JsonNode::asText).toList());
    }
    return EXPECTED.getOrDefault(type, "a group of settings");
  }

  /** A place, such as {@code auth.tokens[0].role}. A blank entry's name may be part of a secret. */
  private String name(JsonPointer at) {
    String last = SettingNames.printable(at.last().getMatchingProperty());
    if (at.head().matches()) {
      return last;
    }
    JsonNode holder = DEFAULTS.at(at.head());
    if (holder.isArray()) {
      return name(at.head()) + "[" + last + "]";
    }
    boolean isBlankEntry = holder.isObject() && holder.isEmpty() && given.values.at(at).isNull();
    return name(at.head()) + "." + (isBlankEntry ? "*" : last);
  }
}
