package dev.tally.counter;

import java.util.List;
import java.util.Map;

/**
 * Some of a template's keys.
 *
 * @param parts as they are written in a key. An empty one stands for any, since no key has such
 */
public record KeyPattern(List<String> parts) {
  static KeyPattern of(KeyTemplate template, Map<String, String> values) {
    return new KeyPattern(
        template.parts().stream()
            .map(p -> p.isField() ? Keys.escape(values.getOrDefault(p.text(), "")) : p.text())
            .toList());
  }

  public static KeyPattern parse(String text) {
    return new KeyPattern(List.of(text.split(":", -1)));
  }

  public String text() {
    return String.join(":", parts);
  }

  /** Whether it has just one key, which is then its {@link #prefix}. */
  public boolean isOneKey() {
    return !parts.contains("");
  }

  /** What all its keys start with. */
  public String prefix() {
    return isOneKey() ? text() : String.join(":", parts.subList(0, parts.indexOf("") + 1));
  }

  /** For a key of the same template. */
  public boolean matches(String key) {
    int start = 0;
    for (String part : parts) {
      int colon = key.indexOf(':', start);
      int end = colon < 0 ? key.length() : colon;
      if (!part.isEmpty() && !(end - start == part.length() && key.startsWith(part, start))) {
        return false;
      }
      start = end + 1;
    }
    return true;
  }
}
