package dev.tally.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;

/** A command to a contender or its answer, which travels as one line. */
public record Message(String name, Map<String, String> values) {
  public static final Message DONE = named("done");
  public static final String FAILED = "failed";

  /** Sets a message apart from whatever else a JVM prints. */
  private static final String MARK = "@bench";

  public static Message named(String name) {
    return new Message(name, Map.of());
  }

  public Message with(String key, Object value) {
    return withAll("", Map.of(key, value));
  }

  public Message withAll(String prefix, Map<String, ?> more) {
    Map<String, String> all = new HashMap<>(values);
    more.forEach((key, value) -> all.put(prefix + key, value.toString()));
    return new Message(name, all);
  }

  public boolean has(String key) {
    return values.containsKey(key);
  }

  public String text(String key) {
    return requireNonNull(values.get(key), key);
  }

  public long number(String key) {
    return Long.parseLong(text(key));
  }

  public boolean flag(String key) {
    return Boolean.parseBoolean(values.get(key));
  }

  /** The values whose keys have this prefix, without it. */
  public Map<String, String> under(String prefix) {
    Map<String, String> found = new HashMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            found.put(key.substring(prefix.length()), value);
          }
        });
    return found;
  }

  public String toLine() {
    StringBuilder line = new StringBuilder(MARK).append(' ').append(name);
    values.forEach(
        (key, value) ->
            line.append(' ')
                .append(URLEncoder.encode(key, UTF_8))
                .append(' ')
                .append(URLEncoder.encode(value, UTF_8)));
    return line.toString();
  }

  public static boolean isLine(String line) {
    return line.startsWith(MARK);
  }

  public static Message ofLine(String line) {
    String[] words = line.split(" ", -1);
    Map<String, String> values = new HashMap<>();
    for (int i = 2; i < words.length; i += 2) {
      values.put(URLDecoder.decode(words[i], UTF_8), URLDecoder.decode(words[i + 1], UTF_8));
    }
    return new Message(words[1], values);
  }
}
