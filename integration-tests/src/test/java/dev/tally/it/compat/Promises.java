package dev.tally.it.compat;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Facts that a user may rely on, one on each line: {@code <subject>: <fact>}. They are worded so
 * that an addition only adds lines. The exception is a demand, {@code <subject>: requires <what>},
 * which may go, but may not come to a subject that was released without it.
 */
final class Promises {
  static final String EXISTS = ": exists";
  static final String REQUIRES = ": requires ";

  private Promises() {}

  static List<String> broken(Collection<String> released, Collection<String> current) {
    List<String> broken = new ArrayList<>();
    for (String line : released) {
      if (!line.contains(REQUIRES) && !current.contains(line)) {
        broken.add("No longer true: " + line);
      }
    }
    for (String line : current) {
      int demand = line.indexOf(REQUIRES);
      if (demand >= 0
          && released.contains(line.substring(0, demand) + EXISTS)
          && !released.contains(line)) {
        broken.add("New demand: " + line);
      }
    }
    return broken;
  }

  /** What a user may type for a Java type. A wider number or one more choice takes nothing away. */
  static List<String> accepted(Class<?> type) {
    if (type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .map(choice -> ((Enum<?>) choice).name().toLowerCase(Locale.ROOT))
          .map(choice -> "the choice " + choice)
          .toList();
    }
    return switch (type.getSimpleName()) {
      case "int", "Integer" -> List.of("an int");
      case "long", "Long" -> List.of("an int", "a long");
      case "boolean", "Boolean" -> List.of("a boolean");
      case "Duration" -> List.of("a duration");
      default -> List.of("text");
    };
  }
}
