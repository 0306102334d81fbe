package dev.tally.settings;

import java.util.List;
import java.util.Map;

/** A value as the user gave it, before it has a type. So a password of 007 stays 007. */
sealed interface Given {
  /** A file and line, or a variable's name. */
  String origin();

  record Text(String text, String origin) implements Given {}

  record Items(List<Given> items, String origin) implements Given {}

  record Members(Map<String, Given> members, String origin) implements Given {}

  /** A name with nothing after it. */
  record Blank(String origin) implements Given {}

  /** A value whose problem has been reported already. */
  record Unusable(String origin) implements Given {}
}
