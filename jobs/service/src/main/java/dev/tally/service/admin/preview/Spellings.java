package dev.tally.service.admin.preview;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Guesses which of a sample's names or values was meant by one that it lacks. */
final class Spellings {
  private static final Pattern SEPARATORS = Pattern.compile("[\\s\\p{Z}_-]+");
  private static final int FAR = Integer.MAX_VALUE;
  private static final int MAX_SLIPS = 4;

  /** Anything shorter is a slip away from too many other words. */
  private static final int MIN_WORD_CHARS = 4;

  private Spellings() {}

  /** A name that is a slip or two away, or else one that holds it or that it holds. */
  static @Nullable String nearestName(String given, Collection<String> known) {
    String wanted = loose(given);
    int allowed =
        wanted.length() < MIN_WORD_CHARS
            ? 1
            : Math.max(2, Math.min(MAX_SLIPS, wanted.length() / 4));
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

  /**
   * Stricter, since a value may just be rare: {@code c-102} is no slip for {@code c-101}, nor
   * {@code Harlem North} for {@code Harlem South}.
   */
  static @Nullable String nearestValue(String given, Collection<String> known) {
    String wanted = loose(given);
    String typed = caseless(given);
    String nearest = null;
    for (String value : known) {
      if (wanted.equals(loose(value)) && given.startsWith("-") == value.startsWith("-")) {
        return value;
      }
      if (nearest == null && isSlip(typed, caseless(value))) {
        nearest = value;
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

  /** One letter is wrong, missing, extra or swapped with the next, in a word that is no code. */
  private static boolean isSlip(String typed, String meant) {
    int shorter = Math.min(typed.length(), meant.length());
    int from = 0;
    while (from < shorter && typed.charAt(from) == meant.charAt(from)) {
      from++;
    }
    int typedTo = typed.length();
    int to = meant.length();
    while (Math.min(typedTo, to) > from && typed.charAt(typedTo - 1) == meant.charAt(to - 1)) {
      typedTo--;
      to--;
    }
    String wrong = typed.substring(from, typedTo);
    String right = meant.substring(from, to);
    boolean isSwap = wrong.length() == 2 && right.equals(wrong.substring(1) + wrong.charAt(0));
    if (!isSwap && Math.max(wrong.length(), right.length()) > 1) {
      return false;
    }
    String word = wordAround(meant, from, to);
    return word.length() >= MIN_WORD_CHARS && (word + wrong).chars().allMatch(Character::isLetter);
  }

  private static String wordAround(String text, int from, int to) {
    int start = from;
    while (start > 0 && Character.isLetterOrDigit(text.charAt(start - 1))) {
      start--;
    }
    int end = to;
    while (end < text.length() && Character.isLetterOrDigit(text.charAt(end))) {
      end++;
    }
    return text.substring(start, end);
  }

  private static boolean holds(String whole, String part) {
    return part.length() >= MIN_WORD_CHARS ? whole.contains(part) : whole.endsWith("." + part);
  }

  private static int distance(String one, String other, int allowed) {
    int distance = new LevenshteinDistance(Math.max(0, allowed)).apply(one, other);
    return distance < 0 ? FAR : distance;
  }
}
