package dev.tally.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Single values, to and from their text. */
final class Scalars {
  private record Unit(String suffix, long millis) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("d", 86_400_000),
          new Unit("h", 3_600_000),
          new Unit("m", 60_000),
          new Unit("s", 1_000),
          new Unit("ms", 1));
  private static final Pattern DURATION = Pattern.compile("(\\d{1,11}) ?([a-z]+)");

  private Scalars() {}

  /** Null if the text is not of this type. */
  static @Nullable Object parse(Class<?> type, String text) {
    if (type == String.class) {
      return text;
    }
    if (type == Secret.class) {
      return new Secret(text);
    }
    String word = text.strip();
    if (type == int.class) {
      return word.matches("-?\\d{1,9}") ? Integer.valueOf(word) : null;
    }
    if (type == Duration.class) {
      return duration(word);
    }
    return choices(type).stream()
        .filter(choice -> format(choice).equalsIgnoreCase(word))
        .findFirst()
        .orElse(null);
  }

  static String format(Object value) {
    if (value instanceof Duration duration) {
      long millis = duration.toMillis();
      Unit unit = UNITS.stream().filter(u -> millis % u.millis == 0).findFirst().orElseThrow();
      return millis / unit.millis + unit.suffix;
    }
    if (value instanceof Enum<?> choice) {
      return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
    return value instanceof Secret secret ? secret.reveal() : value.toString();
  }

  /** What completes the sentence "It must be …". */
  static String expected(Class<?> type) {
    if (type == int.class) {
      return "a whole number";
    }
    if (type == Duration.class) {
      return "a whole number with a unit (ms, s, m, h or d), such as 500ms";
    }
    List<String> choices = choices(type).stream().map(Scalars::format).toList();
    return choices.isEmpty() ? "a single value" : "one of " + String.join(", ", choices);
  }

  private static List<?> choices(Class<?> type) {
    if (type == boolean.class) {
      return List.of(true, false);
    }
    return type.isEnum() ? Arrays.asList(type.getEnumConstants()) : List.of();
  }

  private static @Nullable Duration duration(String text) {
    Matcher parts = DURATION.matcher(text);
    for (Unit unit : UNITS) {
      if (parts.matches() && unit.suffix.equals(parts.group(2))) {
        return Duration.ofMillis(Long.parseLong(parts.group(1)) * unit.millis);
      }
    }
    return null;
  }
}
