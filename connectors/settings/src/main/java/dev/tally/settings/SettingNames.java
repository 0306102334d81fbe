package dev.tally.settings;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;

/** The spelling of settings' names. */
final class SettingNames {
  private SettingNames() {}

  /** {@code kafka.topicPrefix} is {@code TALLY_KAFKA_TOPIC_PREFIX}. */
  static String variable(String path) {
    return "TALLY_" + path.replaceAll("([A-Z])", "_$1").replace('.', '_').toUpperCase(Locale.ROOT);
  }

  /** A name up to its first odd character: in {@code password:abc}, the rest is a secret. */
  static String printable(String name) {
    return name.replaceFirst("(?s)^([\\w.-]{0,64}+).+", "$1…");
  }

  static String nearest(String name, Collection<String> known) {
    return Collections.min(known, Comparator.comparingInt(other -> distance(name, other)));
  }

  /** The edit distance, ignoring case. */
  static int distance(String one, String other) {
    String a = one.toLowerCase(Locale.ROOT);
    String b = other.toLowerCase(Locale.ROOT);
    int[] previous = new int[b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      int[] row = new int[b.length() + 1];
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          row[j] = i + j;
        } else {
          int replace = previous[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
          row[j] = Math.min(replace, Math.min(previous[j], row[j - 1]) + 1);
        }
      }
      previous = row;
    }
    return previous[b.length()];
  }
}
