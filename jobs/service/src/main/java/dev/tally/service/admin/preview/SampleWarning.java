package dev.tally.service.admin.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.InvalidInput;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A warning of a preview, with the members that let a program show or mend its cause. */
final class SampleWarning {
  private static final int LISTED = 8;

  private final ObjectNode json;

  /** Adds it to the preview. */
  SampleWarning(ObjectNode preview, String code, String message) {
    json = preview.withArrayProperty("warnings").addObject().put("code", code);
    json.put("message", message);
  }

  SampleWarning about(String field) {
    json.put("field", field);
    return this;
  }

  /** Ends the message with a question, if something was likely meant. */
  SampleWarning suggesting(String given, @Nullable String nearest) {
    if (nearest != null) {
      String question = " Did you mean " + InvalidInput.quote(nearest) + "?";
      json.put("message", json.get("message").asText() + question);
      json.put("given", given).put("nearest", nearest);
    }
    return this;
  }

  void showing(EventSample.@Nullable Item example) {
    if (example != null) {
      json.put("origin", example.origin()).put("event", example.text());
    }
  }

  /** The first few, in quotes. */
  static String listed(Collection<String> texts) {
    return texts.stream().limit(LISTED).map(InvalidInput::quote).collect(Collectors.joining(", "))
        + (texts.size() > LISTED ? " and more" : "");
  }
}
