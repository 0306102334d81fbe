package dev.tally.counter;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.InvalidInput;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Typed, strict access to the members of a user's JSON object. Null counts as absent. */
public final class JsonMembers {
  private final String prefix;
  private final JsonNode object;

  public JsonMembers(String what, String prefix, JsonNode object, List<String> known) {
    if (!object.isObject()) {
      throw new InvalidInput(what, "must be a JSON object");
    }
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (!known.contains(member.getKey())) {
        throw new InvalidInput(
            what,
            "has no field %s. Its fields are %s"
                .formatted(InvalidInput.quote(member.getKey()), String.join(", ", known)));
      }
    }
    this.prefix = prefix;
    this.object = object;
  }

  String requiredText(String name, int maxChars) {
    String text = text(name, maxChars);
    if (text == null) {
      throw new InvalidInput(prefix + name, "is required");
    }
    return text;
  }

  /** An empty string counts as absent too, as forms and SQL clients send it for "none". */
  public @Nullable String text(String name, int maxChars) {
    if (!object.hasNonNull(name)) {
      return null;
    }
    JsonNode node = object.get(name);
    if (!node.isTextual() || node.asText().length() > maxChars) {
      throw new InvalidInput(
          prefix + name, "must be a string of up to " + maxChars + " characters");
    }
    if (!Keys.isWellFormed(node.asText())) {
      throw new InvalidInput(prefix + name, "is not valid Unicode");
    }
    return node.asText().isEmpty() ? null : node.asText();
  }

  int integer(String name, int min, int max, int absent) {
    if (!object.hasNonNull(name)) {
      return absent;
    }
    JsonNode node = object.get(name);
    if (!node.isIntegralNumber()
        || !node.canConvertToInt()
        || node.asInt() < min
        || node.asInt() > max) {
      throw new InvalidInput(prefix + name, "must be a whole number from " + min + " to " + max);
    }
    return node.asInt();
  }

  public boolean flag(String name) {
    if (object.hasNonNull(name) && !object.get(name).isBoolean()) {
      throw new InvalidInput(prefix + name, "must be true or false");
    }
    return object.path(name).asBoolean();
  }
}
