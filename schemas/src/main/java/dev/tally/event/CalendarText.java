package dev.tally.event;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a date and time of ISO 8601, in its extended or its basic form, with the zones that
 * programs put after it. It scans by hand because it runs for each event, and {@code
 * DateTimeFormatter} costs more than the rest of decoding.
 */
final class CalendarText {
  private static final int BASIC_DATE_CHARS = 8;

  /** RFC 9557's zone, which may be marked as critical, and a calendar that changes no instant. */
  private static final Pattern BRACKETS =
      Pattern.compile(" ?\\[!?([\\w/+:-]{1,64})](?:\\[!?u-ca=(?:iso8601|gregory)])?");

  /** Only an area's zone. An abbreviation such as CST means several. */
  private static final Pattern ZONE_NAME = Pattern.compile(" (\\w{1,32}/[\\w/+-]{1,64})");

  /** What Go writes after an offset, to say the same again. */
  private static final Pattern ABBREVIATION =
      Pattern.compile(" ([A-Z]{3,5}|[+-]\\d{2,4})( m=[+-][\\d.]+)?");

  private final String text;
  private final boolean extended;
  private int at;

  private CalendarText(String text) {
    this.text = text;
    extended = text.charAt(4) == '-';
  }

  /** Whether it is to be read as this and not as a number. */
  static boolean startsAsOne(String text) {
    return text.length() > BASIC_DATE_CHARS
        && ((text.charAt(4) == '-' && text.charAt(7) == '-')
            || "Tt Z".indexOf(text.charAt(BASIC_DATE_CHARS)) >= 0);
  }

  /** Null if it is no time. {@code zone} applies when the text names none. */
  static @Nullable Instant parse(String text, ZoneId zone) {
    try {
      return new CalendarText(text).instant(zone);
    } catch (DateTimeException unreadable) {
      return null;
    }
  }

  private Instant instant(ZoneId otherwise) {
    LocalDate date = LocalDate.of(digits(4), after('-'), after('-'));
    boolean hasClock = skip('T') || skip('t') || (isDigit(at + 1) && skip(' '));
    LocalDateTime local = hasClock ? clock(date) : date.atStartOfDay();
    if (at == text.length()) {
      return local.atZone(otherwise).toInstant();
    }
    // After a date alone, "-10:30" is as likely to be a clock as an offset.
    ZoneOffset offset = offset(hasClock);
    if (offset == null) {
      return local.atZone(namedZone()).toInstant();
    }
    // The offset decides. The zone's rules may have changed since the text was written.
    if (at < text.length() && !(isDigit(at - 1) && rest(ABBREVIATION) != null)) {
      namedZone();
    }
    return local.toInstant(offset);
  }

  private LocalDateTime clock(LocalDate date) {
    int hour = digits(2);
    // Some programs put colons in the clock of a basic date, or none in that of an extended one.
    boolean colons = skip(':');
    int minute = digits(2);
    int second = 0;
    int nanos = 0;
    if (colons ? skip(':') : isDigit(at)) {
      second = digits(2);
      nanos = skip('.') || skip(',') ? fraction() : 0;
    }
    if (hour == 24 && minute == 0 && second == 0 && nanos == 0) {
      return date.plusDays(1).atStartOfDay();
    }
    // RFC 3339 allows a leap second, which Unix time folds into the second before it.
    return date.atTime(hour, minute, second == 60 ? 59 : second, nanos);
  }

  /** Null, with nothing taken, if none follows. */
  private @Nullable ZoneOffset offset(boolean mayBeBare) {
    int start = at;
    skip(' ');
    if (skip('Z') || skip('z')) {
      return ZoneOffset.UTC;
    }
    boolean universal = skipWord("UTC") || skipWord("GMT");
    int sign = skip('-') ? -1 : skip('+') ? 1 : 0;
    if (sign == 0) {
      at = universal ? at : start;
      return universal ? ZoneOffset.UTC : null;
    }
    require(mayBeBare || universal);
    int hours = digits(universal && !isDigit(at + 1) ? 1 : 2);
    int minutes = skip(':') || isDigit(at) ? digits(2) : 0;
    return ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
  }

  private ZoneId namedZone() {
    String bracketed = rest(BRACKETS);
    String name = bracketed != null ? bracketed : rest(ZONE_NAME);
    if (name == null) {
      throw new DateTimeException("not a zone");
    }
    return ZoneId.of(name);
  }

  /** The pattern's first group, if it matches all that is left. */
  private @Nullable String rest(Pattern pattern) {
    Matcher rest = pattern.matcher(text).region(at, text.length());
    return rest.matches() ? rest.group(1) : null;
  }

  private int fraction() {
    int nanos = 0;
    int weight = 100_000_000;
    do {
      nanos += digits(1) * weight;
      weight /= 10;
    } while (isDigit(at));
    return nanos;
  }

  private int after(char separator) {
    require(!extended || skip(separator));
    return digits(2);
  }

  private int digits(int count) {
    int value = 0;
    for (int i = 0; i < count; i++) {
      int digit = at < text.length() ? text.charAt(at++) - '0' : -1;
      require(digit >= 0 && digit <= 9);
      value = value * 10 + digit;
    }
    return value;
  }

  private boolean isDigit(int index) {
    return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
  }

  private boolean skip(char expected) {
    boolean found = at < text.length() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean skipWord(String word) {
    boolean found = text.regionMatches(true, at, word, 0, word.length());
    at += found ? word.length() : 0;
    return found;
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new DateTimeException("not a time");
    }
  }
}
