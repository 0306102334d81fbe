package dev.tally.service.query;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.bucket.Grain;
import dev.tally.event.Times;
import dev.tally.json.Decimals;
import dev.tally.json.InvalidInput;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A query's range in Unix seconds, floored to the quarter hour. The end is exclusive. */
record QueryBounds(long from, long to) {
  private static final String AGO = "now-";
  private static final int MAX_AGO_DIGITS = 9;
  private static final Pattern LOST_PLUS = Pattern.compile(".*:[0-9.]+ [0-9:]{2,5}");

  /** A null bound is an open one. Throws {@link InvalidInput}. */
  static QueryBounds read(
      @Nullable String fromTime, @Nullable String toTime, ZoneId zone, Instant now) {
    Instant from = fromTime == null ? Instant.EPOCH : instant("fromTime", fromTime, zone, now);
    Instant to =
        toTime == null || toTime.equals("now")
            ? Instant.ofEpochSecond(floor(now) + Grain.QUARTER.seconds())
            : instant("toTime", toTime, zone, now);
    if (fromTime != null && to.isBefore(from)) {
      throw new InvalidInput(
          "toTime",
          "%s is before fromTime %s"
              .formatted(quote(toTime == null ? "now" : toTime), quote(fromTime)));
    }
    return new QueryBounds(Math.min(floor(from), floor(to)), floor(to));
  }

  static ZoneId zone(@Nullable String name) {
    if (name == null) {
      return ZoneOffset.UTC;
    }
    try {
      return ZoneId.of(name);
    } catch (DateTimeException unknown) {
      throw new InvalidInput("zone", quote(name) + " is not an IANA time zone, like Europe/Oslo");
    }
  }

  private static Instant instant(String field, String text, ZoneId zone, Instant now) {
    if (text.equals("now")) {
      return now;
    }
    if (text.equals("today")) {
      return now.atZone(zone).toLocalDate().atStartOfDay(zone).toInstant();
    }
    Instant time = text.startsWith(AGO) ? ago(text, now) : Times.parse(text, zone);
    if (time != null) {
      return time;
    }
    String remedy =
        text.length() < 64 && LOST_PLUS.matcher(text).matches()
            ? "in a URL, write the + of an offset as %2B"
            : Times.EXPECTED + ", today, now, or now-<n> with m, h, d or w";
    throw new InvalidInput(field, quote(text) + " is not a time: " + remedy);
  }

  /** Null unless the text is {@code now-}, some digits and a unit. */
  private static @Nullable Instant ago(String text, Instant now) {
    int last = text.length() - 1;
    TemporalUnit unit =
        switch (text.charAt(last)) {
          case 'm' -> ChronoUnit.MINUTES;
          case 'h' -> ChronoUnit.HOURS;
          case 'd' -> ChronoUnit.DAYS;
          case 'w' -> ChronoUnit.WEEKS;
          default -> null;
        };
    if (unit == null || last > AGO.length() + MAX_AGO_DIGITS) {
      return null;
    }
    long count = Decimals.natural(text.substring(AGO.length(), last));
    return count < 0 ? null : now.minusSeconds(count * unit.getDuration().toSeconds());
  }

  private static long floor(Instant time) {
    return Grain.QUARTER.floor(time.getEpochSecond());
  }
}
