package dev.tally.files;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Decimals;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives each row its time, from one field or from several. */
final class RowTimes {
  /** A row's time, and the fields that gave it. */
  record Found(Instant time, List<String> fields) {}

  private static final String TIME = "time";

  /** What a spreadsheet or a database writes after a date that has no clock. */
  private static final Pattern MIDNIGHT =
      Pattern.compile(
          "(?i)(.{6,40}?)[T, ]+(?:0?0:00(?::00(?:[.,]0+)?)?|12:00(?::00)?\\h?AM) ?(?:Z|UTC|GMT|([+-][\\d:]+))?");

  private static final Pattern NAMED_ZONE =
      Pattern.compile("(.{6,60}?)(?: | ?\\[)([A-Za-z]{2,}/[A-Za-z][\\w/+-]{0,60})]?");

  private final ReadOptions options;
  private final FieldList field;
  private final boolean table;
  private final RowNotes notes;
  private final RowZones zones;
  private final TimeColumn dates;
  private final ClockColumn clocks = new ClockColumn();
  private final ClockChanges changes;
  private final UnusedTimeColumns unused;
  private final List<Integer> dateColumns;
  private final TimeFormatter formatter = new TimeFormatter();
  private boolean concluded;
  private boolean metWholeTime;
  private boolean tookEmptyForClock;
  private boolean metPlainClock;

  /** The first cell of an unnamed Time that is a clock and also a whole time. */
  private @Nullable String twofold;

  private long twofoldLine;

  private @Nullable Found last;

  /** Whether the last row's time got the zone of the options, if its text needed one. */
  private boolean offeredZone;

  /** The last row's text of a whole time. Null if it had a clock of its own. */
  private @Nullable String lastText;

  RowTimes(ReadOptions options, FieldNames names, boolean table, RowNotes notes) {
    this.options = options;
    this.table = table;
    this.notes = notes;
    field = options.timeFields();
    zones = new RowZones(options, notes);
    dates = new TimeColumn(options.dateOrder());
    changes = new ClockChanges(notes);
    unused = new UnusedTimeColumns(options, names);
    dateColumns = TimeParts.dateColumns(field.parts());
  }

  /** The time in RFC 3339, or null if the row has none and need have none. */
  @Nullable String read(ObjectNode row, long line) throws BrokenRow {
    List<String> names = field.among(name -> RowFields.has(row, name));
    if (names.size() > 1) {
      return found(joined(row, names, line), names);
    }
    boolean named = options.timeField() != null;
    JsonNode value = named ? RowFields.find(row, names.get(0)) : row.path(TIME);
    String text = RowFields.spelling(value);
    String date = named || value.isMissingNode() ? null : dateBeside(row, text);
    if (date != null) {
      List<String> both = List.of(date, TIME);
      return found(joined(row, both, line), both);
    }
    if (!RowFields.isAbsent(value)) {
      metWholeTime = true;
      return found(whole(row, text, zones.of(row, line), line), names);
    }
    if (named || (table && !value.isMissingNode())) {
      throw new BrokenRow(
          line, "The time in %s is %s.".formatted(quote(names.get(0)), table ? "empty" : "absent"));
    }
    unused.meetUntimed(row);
    last = null;
    return null;
  }

  /** Null if the last row had no time. */
  @Nullable Found last() {
    return last;
  }

  /** Whether the last time would be another with another zone in the options. */
  boolean lastTookZoneOption() {
    return offeredZone && (lastText == null || dates.needsZone(lastText));
  }

  /** Null if no date needed one. */
  @Nullable DateOrder dateOrder() {
    return dates.order();
  }

  boolean hasDottedDates() {
    return dates.hasDottedDates();
  }

  /** Ends the first reading, or refuses the file. True if it may have misread some time. */
  boolean settle() throws BadFile {
    if (twofold != null && (metWholeTime || !metPlainClock)) {
      throw new BadFile(
          twofoldLine,
          "The time %s may be a date or a clock. Give --time-field time for a date, or --time-field date,time for a clock."
              .formatted(quote(twofold)));
    }
    boolean order = dates.settle();
    return clocks.settle() || order || (metWholeTime && tookEmptyForClock);
  }

  void conclude(Consumer<String> notes) {
    concluded = true;
    unused.report(notes);
  }

  private String found(Instant time, List<String> fields) {
    last = new Found(time, fields);
    return formatter.format(time);
  }

  /** The name of the row's Date, if it has one and its Time is only a clock. */
  private @Nullable String dateBeside(ObjectNode row, String time) {
    if (time.isEmpty() ? metWholeTime : time.startsWith("20") && time.length() > 18) {
      return null;
    }
    for (Map.Entry<String, JsonNode> member : row.properties()) {
      if (member.getKey().equalsIgnoreCase("date")) {
        boolean isClock =
            time.isEmpty()
                ? isDate(RowFields.spelling(member.getValue()))
                : ClockColumn.mayHold(time);
        tookEmptyForClock |= isClock && time.isEmpty();
        return isClock ? member.getKey() : null;
      }
    }
    return null;
  }

  /** A small number, such as a year, is no date, though it is a Unix time. */
  private static boolean isDate(String cell) {
    return !cell.matches("\\d{0,4}") && !TimeSpelling.readings(cell, ZoneOffset.UTC).isEmpty();
  }

  private Instant whole(ObjectNode row, String written, ZoneId otherwise, long line)
      throws BrokenRow {
    Matcher named = endsInName(written) ? NAMED_ZONE.matcher(written) : null;
    ZoneId own = named != null && named.matches() ? ZoneSpelling.of(named.group(2)) : null;
    String text = named == null || own == null ? written : named.group(1);
    ZoneId zone = own == null ? otherwise : own;
    Instant time = dates.read(text, zone, line);
    offeredZone = own == null && zones.gaveOption();
    lastText = text;
    if (concluded) {
      return time;
    }
    if (TimeSpelling.mayBeCompact(text, time)) {
      notes.add(
          "compact",
          () ->
              "The time %s on line %s is read as a Unix time, %s. If its digits spell a date, write it like 2025-03-14 10:30:00 or 20250314103000."
                  .formatted(quote(text), line, time));
    }
    boolean nearChange = changes.isNearOne(time, zone);
    LocalDateTime local = nearChange || unused.isSampling() ? dates.local(text, line) : null;
    if (nearChange && local != null) {
      changes.check(local, zone, line);
    }
    zones.checkSeason(time, line);
    unused.meet(row, text, time, zone, local != null && own == null);
    return time;
  }

  private static boolean endsInName(String text) {
    return text.indexOf('/') > 0 && !Character.isDigit(text.charAt(text.length() - 1));
  }

  private Instant joined(ObjectNode row, List<String> names, long line) throws BrokenRow {
    List<String> cells = new ArrayList<>(names.size());
    names.forEach(name -> cells.add(RowFields.spelling(RowFields.find(row, name))));
    TimeParts parts = TimeParts.of(cells, dateColumns);
    if (parts == null || parts.date().isEmpty()) {
      throw new BrokenRow(
          line,
          "The time in %s is %s, which %s."
              .formatted(
                  quote(String.join(",", names)),
                  quote(String.join(",", cells)),
                  parts == null ? "is no date followed by a clock" : "lacks its date"));
    }
    ZoneId zone = parts.zone().isEmpty() ? zones.of(row, line) : zones.read(parts.zone(), line);
    boolean takesClock = !parts.clock().isEmpty();
    Instant time =
        takesClock ? atClock(row, parts, zone, line) : whole(row, parts.date(), zone, line);
    int empty = cells.indexOf("");
    if (empty >= 0) {
      notes.add(
          "empty " + empty,
          () ->
              "Line %s has nothing in %s, and counts as %s."
                  .formatted(line, quote(names.get(empty)), time.atZone(zone).toOffsetDateTime()));
    }
    return time;
  }

  private Instant atClock(ObjectNode row, TimeParts parts, ZoneId given, long line)
      throws BrokenRow {
    Matcher midnight = parts.date().indexOf(':') < 0 ? null : MIDNIGHT.matcher(parts.date());
    String date = parts.date();
    ZoneId zone = given;
    if (midnight != null && midnight.matches()) {
      date = midnight.group(1);
      // A midnight's offset is all that is known of the zone if nothing else names one.
      if (midnight.group(2) != null && parts.zone().isEmpty() && zones.isUnnamed()) {
        zone = zones.read(midnight.group(2), line);
      }
    }
    LocalDateTime day =
        LocalDateTime.ofInstant(dates.read(date, ZoneOffset.UTC, line), ZoneOffset.UTC);
    ClockSpelling clock = clock(parts.clock(), day, line);
    LocalDateTime local = day.toLocalDate().atStartOfDay().plus(clock.sinceMidnight());
    if (!day.toLocalTime().equals(LocalTime.MIDNIGHT)
        && !day.truncatedTo(ChronoUnit.MINUTES).equals(local.truncatedTo(ChronoUnit.MINUTES))) {
      throw new BrokenRow(
          line,
          "The date %s has a time of day, and the clock %s is another. Name only the right one with --time-field."
              .formatted(quote(parts.date()), quote(parts.clock())));
    }
    offeredZone = clock.zone() == null && zones.gaveOption();
    lastText = null;
    zone = Objects.requireNonNullElse(clock.zone(), zone);
    changes.check(local, zone, line);
    Instant time = local.atZone(zone).toInstant();
    zones.checkSeason(time, line);
    unused.meetWithClock(row, clock.zone() == null && parts.zone().isEmpty());
    return time;
  }

  private ClockSpelling clock(String cell, LocalDateTime day, long line) throws BrokenRow {
    // Five digits are 4:57:30, unless they are a spreadsheet's number for the very same day.
    if (cell.length() == 5
        && Decimals.natural(cell) >= 0
        && day.toInstant(ZoneOffset.UTC).equals(TimeSpelling.standard(cell, ZoneOffset.UTC))) {
      return ClockSpelling.MIDNIGHT;
    }
    ClockSpelling clock = clocks.read(cell);
    if (clock == null) {
      throw new BrokenRow(
          line, "The clock " + quote(cell) + " cannot be read. Write it like 22:03:50.");
    }
    if (options.timeField() == null && clocks.isBareHour(cell)) {
      throw new BrokenRow(
          line,
          "The time %s may be an hour or a duration. Give --time-field date,time for an hour, or else --time-field date."
              .formatted(quote(cell)));
    }
    if (options.timeField() == null && (twofold == null || !metPlainClock)) {
      if (!isAlsoADate(cell, day)) {
        metPlainClock = true;
      } else if (twofold == null) {
        twofold = cell;
        twofoldLine = line;
      }
    }
    return clock;
  }

  /** As 14.03.25 is, or 45731 if that is a spreadsheet's number for a day near the row's. */
  private static boolean isAlsoADate(String clock, LocalDateTime day) {
    if (clock.length() == 5 && Decimals.natural(clock) >= 0) {
      Instant serial = TimeSpelling.standard(clock, ZoneOffset.UTC);
      return serial != null
          && Duration.between(day.toInstant(ZoneOffset.UTC), serial).abs().toDays() <= 366;
    }
    return clock.indexOf('.') != clock.lastIndexOf('.')
        && TimeSpelling.readings(clock, ZoneOffset.UTC).keySet().stream()
            .anyMatch(order -> order != DateOrder.YMD)
        && clock.indexOf(':') < 0;
  }
}
