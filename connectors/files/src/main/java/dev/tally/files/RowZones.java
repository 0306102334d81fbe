package dev.tally.files;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.FieldPaths;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Gives each row the zone of its local time. */
final class RowZones {
  private final ZoneId otherwise;
  private final @Nullable String field;
  private final RowNotes notes;
  private String lastCell = "";
  private ZoneId lastZone = ZoneOffset.UTC;

  /** Where the latest row's abbreviation is the name of winter time. */
  private @Nullable ZoneId region;

  private boolean gaveOption;

  RowZones(ReadOptions options, RowNotes notes) {
    this.notes = notes;
    otherwise = options.zone();
    field = options.zoneField() == null ? null : FieldPaths.plain(options.zoneField());
  }

  /** Whether the latest zone was that of {@code --zone}. */
  boolean gaveOption() {
    return gaveOption;
  }

  /** That of {@code --zone-field}, or else that of {@code --zone}. */
  ZoneId of(ObjectNode row, long line) throws BrokenRow {
    region = null;
    gaveOption = true;
    String name = field;
    if (name == null) {
      return otherwise;
    }
    String cell = RowFields.spelling(RowFields.find(row, name));
    if (!cell.isEmpty()) {
      return read(cell, line);
    }
    notes.add(
        "no zone",
        () ->
            "Line %s has no zone in %s, so a time without an offset is taken as %s. --zone names another."
                .formatted(
                    line,
                    quote(name),
                    otherwise.normalized().equals(ZoneOffset.UTC) ? "UTC" : otherwise));
    return otherwise;
  }

  /** For a cell that is not empty. */
  ZoneId read(String cell, long line) throws BrokenRow {
    gaveOption = false;
    if (!cell.equals(lastCell)) {
      ZoneId zone = ZoneSpelling.of(cell);
      if (zone == null) {
        throw new BrokenRow(
            line,
            "The zone %s is unknown or ambiguous. Write it like America/Chicago or -06:00."
                .formatted(quote(cell)));
      }
      lastCell = cell;
      lastZone = zone;
    }
    region = ZoneSpelling.regionOf(cell);
    return lastZone;
  }

  /** Whether no option says anything but UTC. */
  boolean isUnnamed() {
    return field == null && otherwise.normalized().equals(ZoneOffset.UTC);
  }

  /** Notes it if the latest row names winter time in summer. */
  void checkSeason(Instant time, long line) {
    ZoneId meant = region;
    if (meant != null && meant.getRules().isDaylightSavings(time)) {
      notes.add(
          "season",
          () ->
              "The zone %s on line %s is read as %s, though %s has summer time then. For that, write its id."
                  .formatted(quote(lastCell), line, lastZone, meant));
    }
  }
}
