package dev.tally.json;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Something a user gave cannot be used. The message names the cause and is safe to show. */
public final class InvalidInput extends RuntimeException {
  private static final int QUOTED_CHARS = 80;

  /** The message reads {@code <field>: <problem>}. */
  public InvalidInput(String field, String problem) {
    // No stack trace: a stream of bad events throws one of these for each.
    super(field + ": " + problem, null, false, false);
  }

  /** The choice that has this label. Throws if none has, and lists the labels. */
  public static <T> T oneOf(String field, String label, T[] choices, Function<T, String> labelOf) {
    List<String> labels = Stream.of(choices).map(labelOf).toList();
    if (!labels.contains(label)) {
      throw new InvalidInput(field, quote(label) + " is not one of " + String.join(", ", labels));
    }
    return choices[labels.indexOf(label)];
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** A user's text for a message: quoted, short, and free of control characters. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints()
        .limit(QUOTED_CHARS)
        .forEach(c -> quoted.appendCodePoint(Character.isISOControl(c) ? '?' : c));
    return quoted.append(quoted.length() <= text.length() ? "…\"" : "\"").toString();
  }
}
