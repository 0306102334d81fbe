package dev.tally.settings;

import com.fasterxml.jackson.core.JsonPointer;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** The spelling of settings' names. */
final class SettingNames {
  private SettingNames() {}

  /** {@code kafka.topicPrefix} is {@code TALLY_KAFKA_TOPIC_PREFIX}. */
  static String variable(String path) {
    return "TALLY_" + path.replaceAll("([A-Z])", "_$1").replace('.', '_').toUpperCase(Locale.ROOT);
  }

  static JsonPointer pointer(String path) {
    return JsonPointer.compile("/" + path.replace('.', '/'));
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
    return LevenshteinDistance.getDefaultInstance()
        .apply(one.toLowerCase(Locale.ROOT), other.toLowerCase(Locale.ROOT));
  }
}
