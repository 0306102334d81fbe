package dev.tally.service.http;

import static dev.tally.json.InvalidInput.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.json.InvalidInput;
import dev.tally.json.Utf8;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a URL's parameters strictly: known names in UTF-8, and none repeated by mistake. */
final class QueryString {
  private QueryString() {}

  static Map<String, List<String>> parse(@Nullable String query, Route route) {
    if (query == null) {
      return Map.of();
    }
    Map<String, List<String>> parameters = new LinkedHashMap<>();
    for (Map.Entry<String, List<String>> given : split(query).entrySet()) {
      String name = utf8("URL", given.getKey());
      if (!route.takes(name)) {
        throw unknown(name, route);
      }
      if (given.getValue().size() > 1
          && (!route.takesRepeats() || route.parameters().contains(name))) {
        throw new InvalidInput("URL", "has the parameter " + quote(name) + " twice");
      }
      List<String> values = new ArrayList<>(given.getValue());
      values.replaceAll(value -> utf8(quote(name), value));
      parameters.put(name, values);
    }
    return parameters;
  }

  /** One character for each byte, so that escaped and bare UTF-8 come out the same. */
  private static Map<String, List<String>> split(String query) {
    try {
      return new QueryStringDecoder(query, ISO_8859_1, false, Integer.MAX_VALUE, true).parameters();
    } catch (IllegalArgumentException e) {
      throw new InvalidInput("URL", "has a % that starts no escape. Write a % as %25");
    }
  }

  private static String utf8(String field, String bytes) {
    String text = Utf8.text(bytes.getBytes(ISO_8859_1));
    if (text == null) {
      throw new InvalidInput(field, "is not UTF-8");
    }
    return text;
  }

  private static InvalidInput unknown(String name, Route route) {
    String known = route.parameters().isEmpty() ? "none" : String.join(", ", route.parameters());
    return new InvalidInput(
        "URL",
        "has the unknown parameter %s. %s %s takes %s"
            .formatted(quote(name), route.method(), route.path(), known));
  }
}
