package dev.tally.service.admin.preview;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Guesses which of a sample's names or values was meant by one that it lacks. */
final class Spellings {
  private static final Pattern SEPARATORS = Pattern.compile("[\\s\\p{Z}_-]+");
  private static final Pattern NO_DIGITS = Pattern.compile("\\D+");
  private static final int FAR = Integer.MAX_VALUE;

  /** Anything shorter is a slip away from too many other words. */
  private static final int MIN_WORD_CHARS = 4;

  private Spellings() {}

  /** A name that is a slip or two away, or else one that holds it or that it holds. */
  static @Nullable String nearestName(String given, Collection<String> known) {
    String wanted = loose(given);
    int allowed = wanted.length() < MIN_WORD_CHARS ? 1 : Math.max(2, wanted.length() / 4);
    String nearest = null;
    int least = FAR;
    for (String name : known) {
      String other = loose(name);
      int distance = distance(wanted, other, Math.min(allowed, wanted.length() - 1));
      if (distance == FAR && (holds(other, wanted) || holds(wanted, other))) {
        distance = allowed + Math.abs(other.length() - wanted.length());
      }
      if (distance < least && !name.equals(given)) {
        nearest = name;
        least = distance;
      }
    }
    return nearest;
  }

  /** Stricter, since a value may just be rare: {@code c-102} is no slip for {@code c-101}. */
  static @Nullable String nearestValue(String given, Collection<String> known) {
    String wanted = loose(given);
    int allowed = Math.min(2, wanted.length() / MIN_WORD_CHARS);
    String nearest = null;
    int least = FAR;
    for (String value : known) {
      int distance = distance(wanted, loose(value), allowed);
      if (distance < least && digits(given).equals(digits(value))) {
        nearest = value;
        least = distance;
      }
    }
    return nearest;
  }

  /** The same for texts that differ only in case, or in spaces at their edges. */
  static String caseless(String text) {
    return text.strip().toLowerCase(Locale.ROOT);
  }

  private static String loose(String text) {
    return SEPARATORS.matcher(caseless(text)).replaceAll("");
  }

  private static String digits(String text) {
    return (text.startsWith("-") ? "-" : "") + NO_DIGITS.matcher(text).replaceAll("");
  }

  private static boolean holds(String whole, String part) {
    return part.length() >= MIN_WORD_CHARS ? whole.contains(part) : whole.endsWith("." + part);
  }

  private static int distance(String one, String other, int allowed) {
    int distance = new LevenshteinDistance(Math.max(0, allowed)).apply(one, other);
    return distance < 0 ? FAR : distance;
  }
}
