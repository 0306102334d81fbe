package dev.tally.service.query;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.bucket.Grain;
import dev.tally.event.Times;
import dev.tally.json.InvalidInput;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A query's range in Unix seconds, floored to the quarter hour. The end is exclusive. */
record QueryBounds(long from, long to) {
  private static final Pattern AGO = Pattern.compile("now-([0-9]{1,9})([mhdw])");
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
    Instant time = Times.parse(text, zone);
    if (time != null) {
      return time;
    }
    Matcher ago = AGO.matcher(text);
    if (ago.matches()) {
      return now.minus(unit(ago.group(2)).multipliedBy(Long.parseLong(ago.group(1))));
    }
    String remedy =
        text.length() < 64 && LOST_PLUS.matcher(text).matches()
            ? "in a URL, write the + of an offset as %2B"
            : Times.EXPECTED + ", today, now, or now-<n> with m, h, d or w";
    throw new InvalidInput(field, quote(text) + " is not a time: " + remedy);
  }

  private static Duration unit(String letter) {
    return switch (letter) {
      case "m" -> Duration.ofMinutes(1);
      case "h" -> Duration.ofHours(1);
      case "d" -> Duration.ofDays(1);
      default -> Duration.ofDays(7);
    };
  }

  private static long floor(Instant time) {
    return Grain.QUARTER.floor(time.getEpochSecond());
  }
}
