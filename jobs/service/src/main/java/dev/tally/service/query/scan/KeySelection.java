package dev.tally.service.query.scan;

import dev.tally.counter.KeyTemplate;
import dev.tally.counter.Keys;
import dev.tally.store.KeyRead;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which of a counter's keys a scan wants. */
public final class KeySelection {
  /** Up to this many keys are cheaper to look for than to list. */
  private static final int MAX_NAMED = 256;

  private final String prefix;

  /**
   * For each part of the template, its wanted spellings with the colon that follows them. Null
   * stands for any. The list is empty if the prefix is all that counts.
   */
  private final List<@Nullable NavigableSet<String>> parts;

  private KeySelection(String prefix, List<@Nullable NavigableSet<String>> parts) {
    this.prefix = prefix;
    this.parts = parts;
  }

  public static KeySelection startingWith(String prefix) {
    return new KeySelection(prefix, List.of());
  }

  /** The keys that have one of the given values in each of the given fields. */
  static KeySelection of(KeyTemplate template, Map<String, Set<String>> values) {
    List<@Nullable NavigableSet<String>> parts = new ArrayList<>();
    for (KeyTemplate.Part part : template.parts()) {
      Set<String> wanted = part.isField() ? values.get(part.text()) : Set.of(part.text());
      String colon = parts.size() + 1 < template.parts().size() ? ":" : "";
      parts.add(
          wanted == null
              ? null
              : wanted.stream()
                  .map(value -> Keys.escape(value) + colon)
                  .collect(Collectors.toCollection(() -> new TreeSet<>(KeyRead.ORDER))));
    }
    StringBuilder prefix = new StringBuilder();
    for (NavigableSet<String> part : parts) {
      if (part == null || part.size() != 1) {
        break;
      }
      prefix.append(part.first());
    }
    return new KeySelection(prefix.toString(), parts);
  }

  /** What all its keys start with. */
  String prefix() {
    return prefix;
  }

  /** All its keys in order, if they are few and known without the index. Otherwise null. */
  @Nullable List<String> namedKeys() {
    List<String> keys = List.of("");
    for (NavigableSet<String> part : parts) {
      if (part == null || (long) keys.size() * part.size() > MAX_NAMED) {
        return null;
      }
      keys = keys.stream().flatMap(start -> part.stream().map(start::concat)).toList();
    }
    return parts.isEmpty() ? null : keys.stream().filter(key -> !Keys.isTooLong(key)).toList();
  }

  /**
   * The key itself if it is wanted. Otherwise a later place, before which none is. So a scan leaps
   * over the keys between those that it wants. The key has the prefix.
   */
  String seek(String key) {
    int start = 0;
    for (NavigableSet<String> wanted : parts) {
      int colon = key.indexOf(':', start);
      int end = colon < 0 ? key.length() : colon + 1;
      if (wanted != null && !wanted.contains(key.substring(start, end))) {
        String next = wanted.higher(key.substring(start, end));
        // A semicolon sorts just after the colon, and so after all keys with the parts before.
        return next != null ? key.substring(0, start) + next : key.substring(0, start - 1) + ';';
      }
      start = end;
    }
    return key;
  }
}
