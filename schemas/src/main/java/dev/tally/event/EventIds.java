package dev.tally.event;

import org.jspecify.annotations.Nullable;

/**
 * An event's source and id in one string, its identity. That is a key of the dedupe state and a
 * part of stored lines, and so never changes form.
 */
public final class EventIds {
  /** The most that an itemized counter takes, for the source and the id together. */
  public static final int MAX_ITEMIZED_CHARS = 1_024;

  private EventIds() {}

  public static String identity(@Nullable String source, String id) {
    return source == null ? "0:" + id : source.length() + ":" + source + id;
  }

  public static String id(String identity) {
    return identity.substring(idStart(identity));
  }

  public static @Nullable String source(String identity) {
    return identity.startsWith("0:")
        ? null
        : identity.substring(sourceStart(identity), idStart(identity));
  }

  public static boolean fitsALine(String identity) {
    return identity.length() <= MAX_ITEMIZED_CHARS
        || identity.length() - sourceStart(identity) <= MAX_ITEMIZED_CHARS;
  }

  private static int sourceStart(String identity) {
    return identity.indexOf(':') + 1;
  }

  private static int idStart(String identity) {
    int start = sourceStart(identity);
    return start + Integer.parseInt(identity, 0, start - 1, 10);
  }
}
