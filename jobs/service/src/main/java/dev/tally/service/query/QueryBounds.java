package dev.tally.service.query;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.bucket.Grain;
import dev.tally.event.Times;
import dev.tally.json.Decimals;
import dev.tally.json.InvalidInput;
import dev.tally.service.http.Request;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalUnit;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's range in Unix seconds, floored to the quarter hour. The end is exclusive.
 *
 * @param notes for where the flooring is likely to surprise
 */
record QueryBounds(long from, long to, List<String> notes) {
  private static final Pattern LAST_MINUTE = Pattern.compile("[Tt ]23:59");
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
    List<String> notes =
        isFewMinutesAgo(fromTime) || isFewMinutesAgo(toTime) ? List.of(Notes.MINUTES) : List.of();
    if (isLastMinuteOfDay(toTime, to, zone)) {
      notes = Stream.concat(notes.stream(), Stream.of(Notes.END_OF_DAY)).toList();
    }
    return new QueryBounds(Math.min(floor(from), floor(to)), floor(to), notes);
  }

  private static boolean isFewMinutesAgo(@Nullable String text) {
    if (text == null || !text.endsWith("m") || !text.startsWith(AGO)) {
      return false;
    }
    long minutes = Decimals.natural(text.substring(AGO.length(), text.length() - 1));
    return minutes % 15 != 0 || (minutes > 0 && minutes < 60);
  }

  /** On the clock that it was written in, or else on the query's. */
  private static boolean isLastMinuteOfDay(@Nullable String text, Instant time, ZoneId zone) {
    if (text == null || time.getEpochSecond() - floor(time) < 14 * 60 || text.startsWith("now")) {
      return false;
    }
    return LAST_MINUTE.matcher(text).find()
        || !time.atZone(zone).toLocalTime().isBefore(LocalTime.of(23, 59));
  }

  static QueryBounds ofUrl(Request request, Instant now) {
    ZoneId zone = zone(request.parameter("zone"));
    return read(request.parameter("fromTime"), request.parameter("toTime"), zone, now);
  }

  QueryBounds startingAt(long start) {
    return new QueryBounds(start, to, notes);
  }

  static String zoneName(ZoneId zone) {
    return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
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
    LocalDate firstDay =
        switch (text) {
          case "today" -> LocalDate.ofInstant(now, zone);
          case "this-week" -> LocalDate.ofInstant(now, zone).with(DayOfWeek.MONDAY);
          case "this-month" -> LocalDate.ofInstant(now, zone).withDayOfMonth(1);
          default -> null;
        };
    if (firstDay != null) {
      return firstDay.atStartOfDay(zone).toInstant();
    }
    Instant time = text.startsWith(AGO) ? ago(text, now) : Times.parse(text, zone);
    if (time != null) {
      return time;
    }
    String remedy =
        text.length() < 64 && LOST_PLUS.matcher(text).matches()
            ? "in a URL, write the + of an offset as %2B"
            : Times.EXPECTED + ", today, this-week, this-month, now, or now-<n> with m, h, d or w";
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
