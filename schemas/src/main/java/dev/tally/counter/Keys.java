package dev.tally.counter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A key is its parts, each in NFC with {@code %} and {@code :} escaped, joined by {@code :}. */
public final class Keys {
  public static final int MAX_BYTES = 1_024;

  /** No longer text fits in a key, however much NFC shortens it. */
  public static final int MAX_CHARS = 2 * MAX_BYTES;

  /** More combining marks in a row than Unicode's stream-safe format allows. */
  private static final Pattern TOO_MANY_MARKS = Pattern.compile("[\\p{Mn}\\p{Mc}]{31}");

  /** NFC changes nothing below the first combining mark. */
  private static final char FIRST_MARK = 0x300;

  private Keys() {}

  /**
   * The text in NFC. That takes quadratic time on a run of combining marks, so text that is too
   * long for a key, and has more marks in a row than any language needs, is left as it is.
   */
  public static String normalize(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= FIRST_MARK) {
        return text.length() > MAX_CHARS && TOO_MANY_MARKS.matcher(text).find()
            ? text
            : Normalizer.normalize(text, Normalizer.Form.NFC);
      }
    }
    return text;
  }

  /** A part as it is written in a key. */
  public static String escape(String part) {
    for (int i = 0; i < part.length(); i++) {
      char c = part.charAt(i);
      if (c == '%' || c == ':' || c >= FIRST_MARK) {
        return normalize(part).replace("%", "%25").replace(":", "%3A");
      }
    }
    return part;
  }

  /** A key's parts, unescaped and in NFC. A {@code %} that starts no escape stands for itself. */
  public static List<String> split(String key) {
    List<String> parts = new ArrayList<>();
    for (String part : key.split(":", -1)) {
      parts.add(normalize(part.replace("%3A", ":").replace("%3a", ":").replace("%25", "%")));
    }
    return parts;
  }

  /** The one spelling under which a key that a user wrote is stored, if it fits. */
  public static String canonical(String key) {
    if (key.indexOf('%') < 0 || key.length() > MAX_CHARS) {
      return normalize(key);
    }
    StringJoiner joined = new StringJoiner(":");
    split(key).forEach(part -> joined.add(escape(part)));
    return joined.toString();
  }

  public static boolean isTooLong(String key) {
    return key.length() > MAX_BYTES / 3 && key.getBytes(UTF_8).length > MAX_BYTES;
  }

  /** False for half a surrogate pair, which UTF-8 cannot hold: two such keys would share a row. */
  public static boolean isWellFormed(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        return UTF_8.newEncoder().canEncode(text);
      }
    }
    return true;
  }
}
