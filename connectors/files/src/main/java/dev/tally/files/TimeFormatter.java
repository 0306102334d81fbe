package dev.tally.files;

import java.time.Instant;
import java.time.LocalTime;

/**
 * Gives what {@link Instant#toString} does, which is slow enough to show in a file's reading. Rows
 * that follow each other mostly share their day, so only a new day goes through it.
 */
final class TimeFormatter {
  private static final long DAY_SECONDS = 86_400;

  private long day = Long.MIN_VALUE;
  private String dayText = "";

  String format(Instant time) {
    long itsDay = Math.floorDiv(time.getEpochSecond(), DAY_SECONDS);
    if (itsDay != day) {
      String text = time.toString();
      day = itsDay;
      dayText = text.substring(0, text.indexOf('T') + 1);
      return text;
    }
    LocalTime clock =
        LocalTime.ofSecondOfDay(time.getEpochSecond() - day * DAY_SECONDS).withNano(time.getNano());
    // A LocalTime leaves out seconds that are zero, and an Instant does not.
    return dayText + clock + (clock.getSecond() == 0 && clock.getNano() == 0 ? ":00Z" : "Z");
  }
}
