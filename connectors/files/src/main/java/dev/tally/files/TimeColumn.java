package dev.tally.files;

import static dev.tally.json.InvalidInput.quote;
import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a file's times, and learns from all of them whether the day or the month comes first. */
final class TimeColumn {
  private static final Pattern DOTTED = Pattern.compile("\\d{1,2}\\. ?\\d{1,2}\\.");
  private static final Pattern DASHED = Pattern.compile("\\d\\d-\\d\\d-");

  private static final ZoneOffset ANOTHER_ZONE = ZoneOffset.ofHours(1);

  private final Set<DateOrder> possible;
  private String narrowedBy;
  private @Nullable String doubt;
  private long doubtLine;
  private boolean dotted;
  private boolean neededOrder;

  /** Some serial number lies further from a whole second than drift explains. */
  private boolean hasFractions;

  private boolean tookForDrift;

  private String lastText = "";
  private ZoneId lastZone = ZoneOffset.UTC;
  private Instant lastTime = Instant.EPOCH;

  TimeColumn(@Nullable DateOrder given) {
    possible = given == null ? EnumSet.allOf(DateOrder.class) : EnumSet.of(given);
    narrowedBy = "--date-order " + given;
  }

  /** While the order is open, it is one of the readings. */
  Instant read(String text, ZoneId zone, long line) throws BrokenRow {
    if (!text.equals(lastText) || text.isEmpty() || !zone.equals(lastZone)) {
      lastTime = instant(text, zone, line);
      lastText = text;
      lastZone = zone;
    }
    return lastTime;
  }

  /** The date and the clock as they are written, or null if the text needs no zone. */
  @Nullable LocalDateTime local(String text, long line) throws BrokenRow {
    Instant inUtc = instant(text, ZoneOffset.UTC, line);
    return inUtc.equals(instant(text, ANOTHER_ZONE, line))
        ? null
        : LocalDateTime.ofInstant(inUtc, ZoneOffset.UTC);
  }

  /** For a text that {@link #read} has taken. */
  boolean needsZone(String text) {
    try {
      return local(text, 0) != null;
    } catch (BrokenRow inAnotherZone) {
      return true;
    }
  }

  /** Null if no date needed one, or if all read the same in several. */
  @Nullable DateOrder order() {
    return neededOrder && possible.size() == 1 ? possible.iterator().next() : null;
  }

  boolean hasDottedDates() {
    return dotted;
  }

  /** Fixes how times are read, or refuses the file. True if some were read otherwise until now. */
  boolean settle() throws BadFile {
    boolean misread = tookForDrift && hasFractions;
    tookForDrift = false;
    lastText = "";
    return settleOrder() || misread;
  }

  private boolean settleOrder() throws BadFile {
    String open = doubt;
    if (open == null) {
      return false;
    }
    if (dotted && possible.contains(DateOrder.DMY)) {
      possible.retainAll(Set.of(DateOrder.DMY));
    }
    if (possible.size() > 1) {
      Map<DateOrder, Instant> readings = TimeSpelling.readings(open, ZoneOffset.UTC);
      throw new BadFile(
          doubtLine,
          "%s is %s. No other date in the file tells, so give one of them."
              .formatted(
                  quote(open),
                  possible.stream()
                      .map(
                          order ->
                              requireNonNull(readings.get(order))
                                      .atZone(ZoneOffset.UTC)
                                      .toLocalDate()
                                  + " with --date-order "
                                  + order.name().toLowerCase(Locale.ROOT))
                      .collect(Collectors.joining(", and "))));
    }
    doubt = null;
    return true;
  }

  private Instant instant(String text, ZoneId zone, long line) throws BrokenRow {
    Instant standard = TimeSpelling.standard(text, zone);
    if (standard == null) {
      return choose(text, zone, line);
    }
    Instant exact = TimeSpelling.exactSerial(text, zone);
    return exact == null ? standard : serial(exact, standard);
  }

  /** Among times with fractions of a second, 23:59:59.96 is no drifted midnight. */
  private Instant serial(Instant exact, Instant withoutDrift) {
    hasFractions |= withoutDrift.get(ChronoField.NANO_OF_SECOND) != 0;
    tookForDrift |= !hasFractions && !exact.equals(withoutDrift);
    return hasFractions ? exact : withoutDrift;
  }

  private static String whyUnreadable(String text) {
    if (TimeSpelling.isRounded(text)) {
      return "is a number that a spreadsheet has rounded, and its last digits are lost. Export it again as text or as a date.";
    }
    return text.indexOf(':') > 0 && ClockSpelling.of(text) != null
        ? "is only a clock. Name the date's column too, as in --time-field date,time."
        : "cannot be read. Write it like 2024-09-24 22:03:50.";
  }

  private Instant choose(String text, ZoneId zone, long line) throws BrokenRow {
    Map<DateOrder, Instant> readings = new HashMap<>(TimeSpelling.readings(text, zone));
    boolean ordered =
        readings.size() < DateOrder.values().length || Set.copyOf(readings.values()).size() > 1;
    // Unless asked for, a two-digit year comes first only before a dash: 14/03/25 is not in 2014.
    if (ordered && !possible.equals(Set.of(DateOrder.YMD)) && !DASHED.matcher(text).lookingAt()) {
      readings.remove(DateOrder.YMD);
    }
    if (readings.isEmpty()) {
      throw new BrokenRow(line, "The time " + quote(text) + " " + whyUnreadable(text));
    }
    if (Collections.disjoint(possible, readings.keySet())) {
      throw new BrokenRow(
          line,
          "The date "
              + quote(text)
              + " has its day and month in another order than "
              + narrowedBy
              + ".");
    }
    if (possible.retainAll(readings.keySet())) {
      narrowedBy = quote(text) + " on line " + line;
    }
    neededOrder |= ordered;
    dotted |= DOTTED.matcher(text).lookingAt();
    if (doubt == null
        && possible.size() > 1
        && possible.stream().map(readings::get).distinct().count() > 1) {
      doubt = text;
      doubtLine = line;
    }
    return requireNonNull(readings.get(possible.iterator().next()));
  }
}
