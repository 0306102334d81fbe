package dev.tally.files;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.event.Correction;
import dev.tally.files.CellReader.CellRow;
import dev.tally.files.RowReader.FileRow;
import dev.tally.files.TableSource.Line;
import dev.tally.json.InvalidInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a table, without what people put around them: titles, units, totals and remarks. */
final class TableRows implements RowReader {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?iu)(grand |sub-?)?(totals?|totale|totaal|sum|summe|gesamt(summe|ergebnis)?|total g[eé]n[eé]ral)\\h?:?");
  private static final Pattern REMARK =
      Pattern.compile("(?s)#.*|\\(\\d+ rows?( affected)?\\)|[-+=]{3,}");

  private final TableSource source;
  private final List<String> header;
  private final List<String> columns;
  private final int timeColumn;
  private final int actionColumn;
  private final Consumer<String> notes;
  private @Nullable Line ahead;
  private boolean begun;

  private TableRows(
      TableSource source,
      CellRow head,
      ReadOptions options,
      FieldNames names,
      Consumer<String> notes)
      throws IOException {
    this.source = source;
    this.notes = notes;
    header = head.cells();
    columns = columnNames(header);
    checkRepeats(head.number(), names);
    timeColumn = column(options.timeFields().among(name -> column(name, names) >= 0).get(0), names);
    actionColumn = column(Correction.MEMBER, names);
    require(options.timeField(), "--time-field", names);
    require(options.idField(), "--id-field", names);
    require(options.zoneField(), "--zone-field", names);
    for (String option : options.wholeNumbers()) {
      require(option, "--whole-numbers", names);
    }
    if (options.type() == null && column("type", names) < 0 && column("key", names) < 0) {
      throw new BadFile(
          "It has no column \"type\" or \"key\". Give the events a type with --type.");
    }
    int above = -1;
    for (ahead = source.next();
        ahead != null && ahead.text().number() <= head.number();
        ahead = source.next()) {
      above++;
    }
    if (above > 0) {
      notes.accept("Took line " + head.number() + " as the header, and skipped what is above it.");
    }
  }

  /** Takes over the source, and closes it even if the header is refused. */
  static TableRows open(
      TableSource source,
      CellRow header,
      ReadOptions options,
      FieldNames names,
      Consumer<String> notes)
      throws IOException {
    try {
      return new TableRows(source, header, options, names, notes);
    } catch (IOException e) {
      source.close();
      throw e;
    }
  }

  @Override
  public @Nullable FileRow next() throws IOException, BrokenRow {
    for (Line line = ahead; line != null; line = ahead) {
      ahead = source.next();
      String other = otherThanData(line.text());
      if (other == null) {
        begun = true;
        return row(line);
      }
      notes.accept("Skipped line " + line.text().number() + ", " + other + ".");
    }
    return null;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }

  private FileRow row(Line data) throws BrokenRow {
    CellRow line = data.text();
    List<String> values = line.cells();
    ObjectNode fields = JsonNodeFactory.instance.objectNode();
    for (int i = 0; i < Math.max(values.size(), columns.size()); i++) {
      boolean named = i < columns.size() && !columns.get(i).isEmpty();
      if (named && i < values.size()) {
        fields.set(columns.get(i), data.value(i));
      } else if (named || (i < values.size() && !values.get(i).isEmpty() && i > lastNamed())) {
        throw new BrokenRow(
            line.number(),
            "The row has %s cells, and the header has %s."
                .formatted(values.size(), lastNamed() + 1));
      }
    }
    return new FileRow(line.number(), fields);
  }

  /** It needs no time and no number, so their absence says nothing about what the line is. */
  private boolean isVoid(CellRow line) {
    return actionColumn >= 0
        && actionColumn < line.cells().size()
        && EventMaker.spellsVoid(line.cells().get(actionColumn));
  }

  private int lastNamed() {
    int last = columns.size() - 1;
    while (columns.get(last).isEmpty()) {
      last--;
    }
    return last;
  }

  /** What the line is, if it is not data. */
  private @Nullable String otherThanData(CellRow line) {
    if (isVoid(line)) {
      return null;
    }
    if (header.size() > 1 && line.cells().equals(header)) {
      return "which repeats the header";
    }
    if (header.size() > 1 && isRemark(line.cells())) {
      return "a remark";
    }
    if (timeColumn < 0) {
      return begun && ahead == null && line.filled() > 1 && TOTAL.matcher(line.first()).matches()
          ? "a row of totals"
          : null;
    }
    if (timeColumn < line.cells().size() && hasDigit(line.cells().get(timeColumn))) {
      return null;
    }
    if (TOTAL.matcher(line.first()).matches()) {
      return "a row of totals";
    }
    return !begun && ahead != null && line.cells().stream().noneMatch(TableRows::hasDigit)
        ? "a row of units"
        : null;
  }

  static boolean isRemark(List<String> cells) {
    return cells.size() == 1 && REMARK.matcher(cells.get(0)).matches();
  }

  private static boolean hasDigit(String cell) {
    for (int i = 0; i < cell.length(); i++) {
      if (Character.isDigit(cell.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  /** The header's cells, with a name of its own for each that repeats an earlier one. */
  static List<String> columnNames(List<String> header) {
    Set<String> seen = new HashSet<>();
    List<String> columns = new ArrayList<>();
    for (String name : header) {
      boolean repeats = !name.isEmpty() && !seen.add(name);
      columns.add(repeats ? name + " (column " + (columns.size() + 1) + ")" : name);
    }
    return columns;
  }

  private void checkRepeats(long line, FieldNames names) throws BadFile {
    for (int i = 0; i < header.size(); i++) {
      String name = header.get(i);
      if (!columns.get(i).equals(name) && !names.meantBy(name).isEmpty()) {
        throw new BadFile(line, "Two columns are called " + quote(name) + ". Rename one.");
      }
    }
    IntStream.range(0, columns.size())
        .filter(i -> !columns.get(i).equals(header.get(i)))
        .findFirst()
        .ifPresent(
            i ->
                notes.accept(
                    "Two columns are called %s. The later one is sent as %s."
                        .formatted(quote(header.get(i)), quote(columns.get(i)))));
  }

  private int column(String wanted, FieldNames names) {
    return columns.contains(wanted)
        ? columns.indexOf(wanted)
        : IntStream.range(0, columns.size())
            .filter(i -> names.meantBy(columns.get(i)).contains(wanted))
            .findFirst()
            .orElse(-1);
  }

  private void require(@Nullable String option, String flag, FieldNames names) throws BadFile {
    Predicate<String> exists = name -> column(name, names) >= 0;
    String wanted =
        option == null
            ? null
            : FieldList.of(option).among(exists).stream()
                .filter(exists.negate())
                .findFirst()
                .orElse(null);
    if (wanted != null) {
      throw new BadFile(
          "It has no column %s for %s. Its columns are %s."
              .formatted(
                  quote(wanted),
                  flag,
                  columns.stream()
                      .limit(30)
                      .map(InvalidInput::quote)
                      .collect(Collectors.joining(", "))));
    }
  }
}
