package dev.tally.files;

import static dev.tally.files.RowFields.isAbsent;
import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.bucket.LedgerLine;
import dev.tally.event.Correction;
import dev.tally.files.RowReader.FileRow;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of one file into events. It learns from the first reading, until {@link #settle},
 * and gives the final events in every reading after that.
 */
final class EventMaker {
  private static final String VOID = LedgerLine.Kind.VOID.label();
  private static final String AMEND = LedgerLine.Kind.AMEND.label();

  private final ReadOptions options;
  private final RowNotes notes = new RowNotes();
  private final NumberColumns numbers;
  private final RowSpeller speller;
  private final RowTimes times;
  private final @Nullable RowIds ids;
  private final KeyCells keys;
  private final UnitSurvey units;
  private final boolean keepsOwnTime;
  private boolean learning = true;
  private boolean lastWasVoid;

  EventMaker(ReadOptions options, FieldNames names, boolean table) {
    this.options = options;
    numbers = new NumberColumns(options.decimalMark());
    speller = new RowSpeller(options, names, FieldNames.ofElements(options), numbers, table);
    times = new RowTimes(options, names, table, notes);
    ids = options.idField() == null ? null : new RowIds(FieldList.of(options.idField()));
    keys = new KeyCells(options.fields());
    units = new UnitSurvey(options, table, notes);
    keepsOwnTime =
        !options.timeFields().whole().equals("time")
            || options.fields().inEvents().containsKey("time");
  }

  /** Changes the row's own fields into the event. */
  ObjectNode make(FileRow row) throws BrokenRow {
    ObjectNode event = row.fields();
    long line = row.line();
    speller.respell(event, line);
    String action = action(event, line);
    lastWasVoid = VOID.equals(action);
    String time = lastWasVoid ? null : times.read(event, line);
    identify(event, line);
    classify(event, line);
    markCorrection(event, action, line);
    if (lastWasVoid) {
      event.remove("time");
      return event;
    }
    if (time != null) {
      if (keepsOwnTime) {
        setAside(event, "time");
      }
      event.put("time", time);
    }
    keys.check(event, line);
    if (learning) {
      units.meet(event, line);
    }
    return event;
  }

  /**
   * Ends the first reading, or refuses the file if it leaves a time or a number open.
   *
   * @param semicolons whether those part its cells, as they do where decimals have commas
   * @return whether that reading's events may be wrong, so that they need checking again
   */
  boolean settle(boolean semicolons, Consumer<String> settled) throws BadFile {
    numbers.settle(semicolons || times.hasDottedDates(), units.priced(), settled);
    boolean again = times.settle();
    if (again) {
      notes.clear();
    }
    return again;
  }

  /** Ends the checking of the file, and tells what was assumed in it. */
  void conclude(Consumer<String> assumed) {
    learning = false;
    times.conclude(assumed);
    notes.report(assumed);
    keys.conclude(assumed);
    if (ids != null) {
      ids.report(assumed);
    }
  }

  boolean lastWasVoid() {
    return lastWasVoid;
  }

  RowTimes times() {
    return times;
  }

  UnitSurvey units() {
    return units;
  }

  /** For an event that {@link #make} gave. */
  static boolean isVoid(ObjectNode event) {
    return event.path(Correction.MEMBER).asText().equals(VOID);
  }

  static boolean spellsVoid(String cell) {
    return cell.strip().equalsIgnoreCase(VOID);
  }

  private void identify(ObjectNode event, long line) throws BrokenRow {
    if (ids != null) {
      JsonNode id = ids.read(event, line);
      setAside(event, "id");
      if (id != null) {
        event.set("id", id);
      }
    } else if (options.type() != null && !event.has("specversion")) {
      // A column that happens to be called id need not be unique, and would drop rows unasked.
      setAside(event, "id");
    } else if (RoundedNumbers.hasLostDigits(event.path("id"))) {
      throw RoundedNumbers.refusal("The id", event.path("id"), line);
    }
  }

  private void classify(ObjectNode event, long line) throws BrokenRow {
    if (options.type() != null) {
      if (!event.has("specversion")) {
        setAside(event, "source");
      }
      setAside(event, "type");
      event.put("type", options.type());
    } else if (isAbsent(event.path("type")) && isAbsent(event.path("key"))) {
      throw new BrokenRow(
          line, "The event has neither \"type\" nor \"key\". Give it a type with --type.");
    }
    if (options.source() != null) {
      setAside(event, "source");
      event.put("source", options.source());
    }
  }

  /** Null for a row that corrects nothing. */
  private @Nullable String action(ObjectNode event, long line) throws BrokenRow {
    // In a plain send, what is in "data" is no correction, just as it is none in Kafka.
    JsonNode own =
        options.amend() ? RowFields.find(event, Correction.MEMBER) : event.path(Correction.MEMBER);
    if (isAbsent(own)) {
      return options.amend() ? AMEND : null;
    }
    String action = RowFields.spelling(own).toLowerCase(Locale.ROOT);
    if (!action.equals(VOID) && !action.equals(AMEND)) {
      throw new BrokenRow(
          line,
          "The %s is %s, and must be void, amend or empty."
              .formatted(Correction.MEMBER, quote(RowFields.spelling(own))));
    }
    return action;
  }

  private void markCorrection(ObjectNode event, @Nullable String action, long line)
      throws BrokenRow {
    if (action == null) {
      event.remove(Correction.MEMBER);
      return;
    }
    if (isAbsent(event.path("id"))) {
      throw new BrokenRow(
          line,
          "The %s has no id, so it names no event to correct.%s"
              .formatted(
                  action,
                  options.idField() == null
                      ? " Give the --id-field that the events were sent with."
                      : ""));
    }
    event.put(Correction.MEMBER, action);
  }

  /** Moves a member out of the envelope's way, into {@code data}, where counters look first. */
  private static void setAside(ObjectNode event, String name) {
    JsonNode value = event.remove(name);
    if (value == null) {
      return;
    }
    if (!(event.get("data") instanceof ObjectNode)) {
      JsonNode own = event.remove("data");
      ObjectNode data = event.putObject("data");
      if (own != null) {
        data.set("data", own);
      }
    }
    event.withObjectProperty("data").putIfAbsent(name, value);
  }
}
