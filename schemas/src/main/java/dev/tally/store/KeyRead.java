package dev.tally.store;

import dev.tally.counter.Keys;
import java.util.Comparator;
import java.util.List;

/**
 * One query of the key index: the first keys of one shard, in {@link #ORDER}.
 *
 * @param shards of several, the keys come in any order, and if they reach the limit any may be left
 *     out
 * @param from the least key wanted
 * @param to above every key wanted
 */
public record KeyRead(
    int counterId, int period, List<Integer> shards, String from, String to, int limit) {
  /** The store's order of text: by UTF-8 bytes, which is by code points and not by chars. */
  public static final Comparator<String> ORDER = KeyRead::compare;

  /** Longer than any key, and of the last character there is. */
  private static final String CEILING =
      Character.toString(Character.MAX_CODE_POINT).repeat(Keys.MAX_BYTES / 4 + 1);

  /** The first keys that start with the prefix. */
  public static KeyRead of(
      int counterId, int period, List<Integer> shards, String prefix, int limit) {
    return new KeyRead(counterId, period, shards, prefix, prefix + CEILING, limit);
  }

  /** This read, without the key and those before it. */
  public KeyRead after(String key) {
    return compare(key, from) < 0
        ? this
        : new KeyRead(counterId, period, shards, key + '\0', to, limit);
  }

  /** The most that the store can send for it. */
  public long maxBytes() {
    return (long) limit * Keys.MAX_BYTES;
  }

  public boolean isEmpty() {
    return compare(from, to) >= 0;
  }

  private static int compare(String a, String b) {
    for (int i = 0; i < a.length() && i < b.length(); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return Integer.compare(a.codePointAt(i), b.codePointAt(i));
      }
    }
    return Integer.compare(a.length(), b.length());
  }
}
