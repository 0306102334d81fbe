package dev.tally.event;

import dev.tally.json.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Reads every spelling of a time that the contract allows. It scans by hand because it runs for
 * each event, and {@code DateTimeFormatter} costs more than the rest of decoding.
 */
public final class Times {
  /** For messages about a time that cannot be read. */
  public static final String EXPECTED =
      "use RFC 3339 (2024-09-24T22:03:50Z) or a Unix time in s, ms, µs or ns";

  /** A Unix time of up to 11 digits is in seconds, and each 3 more mean the next finer unit. */
  private static final int SECONDS_DIGITS = 11;

  private static final int NANOS_DIGITS = 20;
  private static final long SECONDS_END = 100_000_000_000L;
  private static final long MILLIS_END = 1_000 * SECONDS_END;

  private final String text;
  private int at;

  private Times(String text) {
    this.text = text;
  }

  /** The instant, or null if the text is none. {@code zone} applies when it has no offset. */
  public static @Nullable Instant parse(String text, ZoneId zone) {
    long whole = Decimals.natural(text);
    if (whole >= 0 && whole < MILLIS_END) {
      return whole < SECONDS_END ? Instant.ofEpochSecond(whole) : Instant.ofEpochMilli(whole);
    }
    String bare = text.strip();
    if (bare.length() < 10 || bare.charAt(4) != '-') {
      BigDecimal number = Decimals.parse(bare);
      return number == null ? null : ofUnix(number);
    }
    try {
      return new Times(bare).calendar(zone);
    } catch (DateTimeException unreadable) {
      return null;
    }
  }

  /** A Unix time whose size tells its unit, or null if it is too large for any. */
  public static @Nullable Instant ofUnix(BigDecimal number) {
    long digits = number.signum() == 0 ? 0 : (long) number.precision() - number.scale();
    if (digits > NANOS_DIGITS) {
      return null;
    }
    if (digits < -9) {
      return Instant.EPOCH;
    }
    int shift = digits <= SECONDS_DIGITS ? 0 : (int) (digits - SECONDS_DIGITS + 2) / 3 * 3;
    BigDecimal exact = number.scaleByPowerOfTen(-shift);
    BigDecimal seconds = exact.setScale(0, RoundingMode.FLOOR);
    return Instant.ofEpochSecond(
        seconds.longValue(), exact.subtract(seconds).scaleByPowerOfTen(9).intValue());
  }

  private Instant calendar(ZoneId zone) {
    int year = digits(4);
    int month = after('-');
    int day = after('-');
    if (at == text.length()) {
      return LocalDateTime.of(year, month, day, 0, 0).atZone(zone).toInstant();
    }
    require(skip('T') || skip(' ') || skip('t'));
    int hour = digits(2);
    int minute = after(':');
    int second = 0;
    int nanos = 0;
    if (skip(':')) {
      second = digits(2);
      nanos = skip('.') || skip(',') ? fraction() : 0;
    }
    // RFC 3339 allows a leap second, which Unix time folds into the second before it.
    LocalDateTime local =
        LocalDateTime.of(year, month, day, hour, minute, second == 60 ? 59 : second, nanos);
    return at == text.length() ? local.atZone(zone).toInstant() : local.toInstant(offset());
  }

  private ZoneOffset offset() {
    skip(' ');
    ZoneOffset offset = ZoneOffset.UTC;
    if (!skip('Z') && !skip('z')) {
      int sign = skip('-') ? -1 : 1;
      require(sign < 0 || skip('+'));
      int hours = digits(2);
      int minutes = skip(':') || at < text.length() ? digits(2) : 0;
      offset = ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
    }
    require(at == text.length());
    return offset;
  }

  private int fraction() {
    int nanos = 0;
    int weight = 100_000_000;
    do {
      nanos += digits(1) * weight;
      weight /= 10;
    } while (atDigit());
    return nanos;
  }

  private int after(char separator) {
    require(skip(separator));
    return digits(2);
  }

  private int digits(int count) {
    int value = 0;
    for (int i = 0; i < count; i++) {
      require(atDigit());
      value = value * 10 + text.charAt(at++) - '0';
    }
    return value;
  }

  private boolean atDigit() {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private boolean skip(char expected) {
    boolean found = at < text.length() && text.charAt(at) == expected;
    at += found ? 1 : 0;
    return found;
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new DateTimeException("not a time");
    }
  }
}
