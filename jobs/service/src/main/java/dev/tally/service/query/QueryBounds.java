package dev.tally.service.query;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.bucket.Grain;
import dev.tally.json.Decimals;
import dev.tally.json.InvalidInput;
import dev.tally.service.http.Request;
import dev.tally.service.http.RequestTimes;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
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

  /** A null bound is an open one. Throws {@link InvalidInput}. */
  static QueryBounds read(
      @Nullable String fromTime, @Nullable String toTime, ZoneId zone, Instant now) {
    Instant from =
        fromTime == null ? Instant.EPOCH : RequestTimes.instant("fromTime", fromTime, zone, now);
    Instant to =
        toTime == null || toTime.equals("now")
            ? Instant.ofEpochSecond(floor(now) + Grain.QUARTER.seconds())
            : RequestTimes.instant("toTime", toTime, zone, now);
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
    if (text == null || !text.endsWith("m") || !text.startsWith(RequestTimes.AGO)) {
      return false;
    }
    long minutes = Decimals.natural(text.substring(RequestTimes.AGO.length(), text.length() - 1));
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
    return RequestTimes.zone(name);
  }

  private static long floor(Instant time) {
    return Grain.QUARTER.floor(time.getEpochSecond());
  }
}
