package dev.tally.json;

/** Something a user gave cannot be used. The message names the cause and is safe to show. */
public final class InvalidInput extends RuntimeException {
  private static final int QUOTED_CHARS = 80;

  private final String field;

  /** The message reads {@code <field>: <problem>}. */
  public InvalidInput(String field, String problem) {
    // No stack trace: a stream of bad events throws one of these for each.
    super(field + ": " + problem, null, false, false);
    this.field = field;
  }

  public String field() {
    return field;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  /** A user's text for a message: quoted, short, and free of control characters. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    text.codePoints()
        .limit(QUOTED_CHARS)
        .forEach(c -> quoted.appendCodePoint(Character.isISOControl(c) ? '?' : c));
    return quoted.append(quoted.length() <= text.length() ? "…\"" : "\"").toString();
  }
}
