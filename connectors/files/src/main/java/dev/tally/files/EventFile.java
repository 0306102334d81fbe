package dev.tally.files;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.event.Correction;
import dev.tally.files.RowReader.FileRow;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * A CSV, TSV, JSON or JSON Lines file or a workbook as events, in constant memory. It is read to
 * its end before it gives any, because its last row can settle what its first one means.
 */
public final class EventFile {
  private static final int MAX_LISTED = 10;

  /** Takes one event as a line of UTF-8 JSON, and the line of the file on which its row starts. */
  public interface Sink {
    void accept(byte[] event, long line) throws IOException, InterruptedException;
  }

  /** What one reading does with each event. */
  interface EventStep {
    void take(ObjectNode event, long line, EventSerializer serializer)
        throws IOException, InterruptedException, BrokenRow;
  }

  private interface Format {
    RowReader rows(Consumer<String> notes) throws IOException;
  }

  /** How to read the rows. Only delimited text has a layout. */
  private record Content(Format format, @Nullable TableLayout layout) {}

  /** What one reading met besides events. */
  private static final class Findings {
    final List<String> notes = new ArrayList<>();
    final List<String> broken = new ArrayList<>();
    long skipped;
    long brokenRows;
    long events;
    long untimed;
    long unidentified;
    long sourceless;
    boolean corrects;

    void note(String note) {
      if (skipped++ < MAX_LISTED) {
        notes.add(note);
      }
    }

    void add(BrokenRow row) {
      if (brokenRows++ < MAX_LISTED) {
        broken.add(row.getMessage());
      }
    }
  }

  private final RereadableInput input;
  private final ReadOptions options;
  private final Format format;
  private final EventMaker maker;
  private final EventCheck check;
  private final List<String> notes = new ArrayList<>();
  private final long brokenRows;
  private final long events;
  private final long unidentified;
  private final boolean corrects;
  private final RowContent rowContent;

  private EventFile(RereadableInput input, ReadOptions options, Instant now, Runnable onRow)
      throws IOException, InterruptedException {
    this.input = input;
    this.options = options;
    check = new EventCheck(now);
    FieldNames names = FieldNames.ofRows(options);
    Workbook book = Workbook.of(input, options, names);
    Content content = book == null ? text(names) : new Content(book::rows, null);
    format = content.format();
    TableLayout layout = content.layout();
    maker = new EventMaker(options, names, layout != null || book != null);

    EventStep checking =
        (event, line, serializer) -> {
          check.require(event, line, serializer);
          onRow.run();
        };
    Findings found = read(Long.MAX_VALUE, row -> {}, checking);
    boolean semicolons =
        layout != null && layout.separator() == ';' && layout.header().cells().size() > 1;
    if (maker.settle(semicolons, notes::add)) {
      found = read(Long.MAX_VALUE, row -> {}, checking);
    }
    brokenRows = found.brokenRows;
    events = found.events;
    unidentified = found.unidentified;
    corrects = found.corrects;
    if (book != null) {
      notes.addAll(book.notes());
    }
    rowContent = new RowContent(names);
    conclude(found, layout != null || book != null);
    maker.conclude(notes::add);
  }

  /**
   * Reads the whole input, and throws {@link BadFile} if it has a broken row or needs a guess.
   *
   * @param onRow is called as the reading goes on
   */
  public static EventFile check(
      RereadableInput input, ReadOptions options, Instant now, Runnable onRow)
      throws IOException, InterruptedException {
    try {
      return new EventFile(input, options, now, onRow);
    } catch (BadFile e) {
      throw new BadFile(input.name() + ": " + e.getMessage());
    } catch (ZipException | EOFException e) {
      throw new BadFile(input.name() + ": It starts as gzip, but is damaged or cut short.");
    }
  }

  /** What was assumed or left out, in sentences for the user. */
  public List<String> notes() {
    return notes.stream().map(note -> input.name() + ": " + note).toList();
  }

  /** The rows that are left out as broken. */
  public long brokenRows() {
    return brokenRows;
  }

  /** Whether some row voids or amends an event. */
  public boolean corrects() {
    return corrects;
  }

  public void forEach(Sink sink) throws IOException, InterruptedException {
    reread(Long.MAX_VALUE, (event, line, serializer) -> sink.accept(serializer.bytes(event), line));
  }

  RereadableInput input() {
    return input;
  }

  String name() {
    return input.name();
  }

  long events() {
    return events;
  }

  boolean hasIds() {
    return unidentified < events;
  }

  UnitSurvey units() {
    return maker.units();
  }

  RowContent content() {
    return rowContent;
  }

  /** It tells of the event that was given last. */
  EventMaker maker() {
    return maker;
  }

  long unidentified() {
    return unidentified;
  }

  /** Gives the first events, up to {@code most}. */
  void reread(long most, EventStep step) throws IOException, InterruptedException {
    reread(most, row -> {}, step);
  }

  /** The same. {@code before} sees each row while it is still as the file has it. */
  void reread(long most, Consumer<FileRow> before, EventStep step)
      throws IOException, InterruptedException {
    Findings found =
        read(
            most,
            before,
            (event, line, serializer) -> {
              if (brokenRows > 0) {
                check.require(event, line, serializer);
              }
              step.take(event, line, serializer);
            });
    if (found.events != Math.min(most, events)
        || (most > events && found.brokenRows != brokenRows)) {
      throw new BadFile(input.name() + " changed while it was being read.");
    }
  }

  private Content text(FieldNames names) throws IOException {
    Charset charset = options.encoding() != null ? options.encoding() : Encodings.detect(input);
    if (options.encoding() == null && charset.equals(Encodings.WINDOWS_1252)) {
      notes.add("It is not UTF-8, and was read as Windows-1252. --encoding names another.");
    }
    FileShape shape = input.shape();
    shape.encoding = charset;
    String sample = BoundedText.sample(input, charset);
    if (sample.stripLeading().startsWith("```")) {
      throw new BadFile(
          "It is inside a Markdown code fence. Remove the lines that start with ```.");
    }
    if (sample.isBlank() || JsonRows.isJson(sample)) {
      Format json = json(sample, charset, names);
      shape.isJson(() -> json.rows(note -> {}));
      return new Content(json, null);
    }
    TableLayout layout = TableLayout.of(sample, names);
    FileShape.Opener<TableSource> lines =
        () -> TableSource.of(new BoundedText(input, charset), layout);
    shape.kind = FileShape.Kind.TABLE;
    shape.delimiter = String.valueOf(layout.separator());
    shape.isTable(layout.header(), lines);
    return new Content(
        noted -> TableRows.open(lines.open(), layout.header(), options, names, noted), layout);
  }

  private Format json(String sample, Charset charset, FieldNames names) throws IOException {
    if (JsonLineRows.fits(sample)) {
      input.shape().kind = FileShape.Kind.JSON_LINES;
      return noted -> new JsonLineRows(new BoundedText(input, charset));
    }
    input.shape().kind = FileShape.Kind.JSON;
    String member =
        JsonRows.wrapper(
            new BoundedText(input, charset), names, name -> isCountedArray(name, names));
    if (member != null) {
      notes.add("Took the objects in " + quote(member) + " as the events.");
    }
    return noted -> new JsonRows(new BoundedText(input, charset), member);
  }

  /** With a type, {@code {"items": […]}} is one event for a counter of each item. */
  private boolean isCountedArray(String member, FieldNames names) {
    return options.type() != null
        && names.meantBy(member).stream().anyMatch(options.fields().arrays()::contains);
  }

  private Findings read(long most, Consumer<FileRow> before, EventStep step)
      throws IOException, InterruptedException {
    Findings found = new Findings();
    try (RowReader rows = format.rows(found::note);
        EventSerializer serializer = new EventSerializer()) {
      while (found.events < most) {
        try {
          FileRow row = rows.next();
          if (row == null) {
            return found;
          }
          before.accept(row);
          ObjectNode event = maker.make(row);
          step.take(event, row.line(), serializer);
          input.limits().requireEvents(++found.events);
          found.corrects |= event.has(Correction.MEMBER);
          found.untimed += event.hasNonNull("time") || EventMaker.isVoid(event) ? 0 : 1;
          found.sourceless +=
              event.has(Correction.MEMBER)
                      && !event.has("source")
                      && event.path("data").has("source")
                  ? 1
                  : 0;
          found.unidentified += event.has("id") ? 0 : 1;
        } catch (BrokenRow row) {
          found.add(row);
        }
      }
    }
    return found;
  }

  private void conclude(Findings found, boolean table) throws BadFile {
    if (found.brokenRows > 0 && !options.skipBroken()) {
      if (found.events == 0 && !table) {
        found.broken.add(
            "JSON needs one object for each event, as pandas writes with orient=\"records\".");
      }
      throw new BadFile(
          "%s broken. Fix that, or give --skip-broken to send the rest.%n  %s"
              .formatted(
                  found.brokenRows == 1 ? "1 row is" : found.brokenRows + " rows are",
                  String.join(System.lineSeparator() + "  ", found.broken)));
    }
    notes.addAll(found.notes);
    if (found.skipped > MAX_LISTED) {
      notes.add("Skipped " + (found.skipped - MAX_LISTED) + " more such lines.");
    }
    found.broken.forEach(row -> notes.add("Skipped " + row));
    if (found.events == 0) {
      notes.add("It holds no events.");
    }
    if (found.untimed > 0) {
      notes.add(
          share(found.untimed, found)
              + " no \"time\", and will count as of now. --time-field names another field.");
    }
    if (found.sourceless > 0) {
      notes.add(
          "Its \"source\" is taken as data, so it corrects only events that were sent without a source. For others, give --source.");
    }
    if (options.idField() != null && found.unidentified > 0) {
      notes.add(
          share(found.unidentified, found)
              + " no "
              + quote(options.idField())
              + ", and would count again if sent again.");
    }
  }

  private static String share(long some, Findings found) {
    return some == found.events
        ? "The events have"
        : some + " of the events " + (some == 1 ? "has" : "have");
  }
}
