package dev.tally.service.query;

import dev.tally.bucket.Grain;
import dev.tally.json.InvalidInput;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The width of a series' points, on the clock of a zone. Times are Unix seconds. Every step starts
 * on a quarter hour, since nothing finer is stored.
 */
enum SeriesStep {
  QUARTER("15m"),
  HOUR("1h"),
  DAY("1d"),
  WEEK("1w"),
  MONTH("1mo");

  static final int MAX_POINTS = 10_000;
  private static final int TICK = Grain.QUARTER.seconds();

  private final String label;

  SeriesStep(String label) {
    this.label = label;
  }

  static SeriesStep ofLabel(@Nullable String label) {
    if (label == null) {
      throw new InvalidInput("step", "is required: one of 15m, 1h, 1d, 1w, 1mo");
    }
    return InvalidInput.oneOf("step", label, values(), SeriesStep::label);
  }

  String label() {
    return label;
  }

  /** The start of each step that overlaps a range of quarter hours. Throws if they are too many. */
  long[] starts(long from, long to, ZoneId zone) {
    long[] starts = everyStart(from, to, zone).limit(MAX_POINTS + 1).toArray();
    if (starts.length > MAX_POINTS) {
      throw new InvalidInput(
          "step",
          label
              + " gives over 10,000 points in this range. Take a longer step or a later fromTime");
    }
    return starts;
  }

  /** The same, however many they are. */
  LongStream everyStart(long from, long to, ZoneId zone) {
    return LongStream.iterate(
        floor(from, zone), start -> from < to && start < to, start -> next(start, zone));
  }

  /** The start of the step that holds a quarter hour. */
  long floor(long time, ZoneId zone) {
    if (this == QUARTER || this == HOUR) {
      long start = time;
      while (!beginsAt(start, zone)) {
        start -= TICK;
      }
      return start;
    }
    return start(firstDayOf(time, zone), zone);
  }

  private long next(long start, ZoneId zone) {
    if (this == QUARTER || this == HOUR) {
      long next = start + TICK;
      while (!beginsAt(next, zone)) {
        next += TICK;
      }
      return next;
    }
    return start(following(firstDayOf(start, zone)), zone);
  }

  /** An hour begins when the clock shows one, even for the second time, or jumps into another. */
  private boolean beginsAt(long time, ZoneId zone) {
    if (this == QUARTER) {
      return true;
    }
    LocalDateTime clock = clock(time, zone);
    return clock.getMinute() == 0 || clock.getHour() != clock(time - TICK, zone).getHour();
  }

  /** The clock's date can be behind: it is set back over midnight, or a whole day is skipped. */
  private LocalDate firstDayOf(long time, ZoneId zone) {
    LocalDate date = clock(time, zone).toLocalDate();
    LocalDate first =
        this == MONTH ? date.withDayOfMonth(1) : this == WEEK ? date.with(DayOfWeek.MONDAY) : date;
    while (start(following(first), zone) <= time) {
      first = following(first);
    }
    return first;
  }

  private LocalDate following(LocalDate first) {
    return this == MONTH ? first.plusMonths(1) : first.plusDays(this == WEEK ? 7 : 1);
  }

  private static long start(LocalDate day, ZoneId zone) {
    return Grain.QUARTER.floor(day.atStartOfDay(zone).toEpochSecond());
  }

  private static LocalDateTime clock(long time, ZoneId zone) {
    return LocalDateTime.ofInstant(Instant.ofEpochSecond(time), zone);
  }
}
