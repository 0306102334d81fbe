package dev.tally.files;

import static dev.tally.json.InvalidInput.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.files.CellReader.CellRow;
import dev.tally.files.SheetReader.SheetRow;
import dev.tally.files.TableSource.Line;
import java.io.BufferedOutputStream;
import java.io.CharConversionException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import javax.xml.stream.XMLStreamException;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** The table in one sheet of an .xlsx workbook, which can be read more than once. */
final class Workbook {
  private static final int MAX_LISTED = 30;

  private final ReadOptions options;
  private final FieldNames names;
  private final WorkbookLimits limits;
  private final Path file;
  private final WorkbookCopy copy;
  private final int sheet;
  private final CellRow header;
  private final Map<String, String> notes = new LinkedHashMap<>();
  private int reachedRow;

  private Workbook(RereadableInput input, ReadOptions options, FieldNames names)
      throws IOException {
    this.options = options;
    this.names = names;
    limits = new WorkbookLimits(input.size(), input.limits());
    FileShape shape = input.shape();
    shape.kind = FileShape.Kind.WORKBOOK;
    file = input.scratchFile();
    copy = copy(input.asFile(limits), limits, file);
    try (ReadableWorkbook book = open()) {
      sheet = choose(book, shape);
      shape.sheet = shape.sheets.get(sheet).name();
      header = header(book);
    }
    shape.isTable(header, () -> new SheetLines());
    SheetCopy chosen = copy.sheets().get(sheet);
    input.measureProgressBy(() -> (double) reachedRow / Math.max(1, chosen.lastRow()));
    CellRangeAddress merged = chosen.lowestMerge();
    if (merged != null && merged.getFirstRow() >= header.number()) {
      notes.put(
          "merged",
          "It has cells that are merged over rows, such as "
              + merged
              + ". Only the first row holds the value, and the others are empty.");
    }
  }

  /** Null if the input is no zip, and so may be text. */
  static @Nullable Workbook of(RereadableInput input, ReadOptions options, FieldNames names)
      throws IOException {
    if (input.isWorkbook()) {
      return new Workbook(input, options, names);
    }
    if (options.sheet() != null) {
      UnreadableFiles.refuseByStart(input);
      throw new BadFile("It is no .xlsx workbook, so it has no sheets. Leave out --sheet.");
    }
    return null;
  }

  CellRow header() {
    return header;
  }

  /** What the sheet holds that its reader may not expect. Complete after one reading. */
  Collection<String> notes() {
    return notes.values();
  }

  RowReader rows(Consumer<String> skipped) throws IOException {
    return TableRows.open(new SheetLines(), header, options, names, skipped);
  }

  private static WorkbookCopy copy(Path original, WorkbookLimits limits, Path to)
      throws IOException {
    try (ZipFile zip = new ZipFile(original.toFile(), ISO_8859_1);
        ZipOutputStream out =
            new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(to)))) {
      return new WorkbookCopy(zip, limits, out);
    } catch (ZipException | EOFException e) {
      throw new BadFile(
          "It starts as a workbook or a zip archive, but is damaged, cut short or has a password. Save or download it again.");
    } catch (XMLStreamException e) {
      // The parser and the writer wrap what their streams throw, such as a limit or a full disk.
      if (e.getCause() instanceof IOException cause && !isDamage(cause)) {
        throw cause;
      }
      throw WorkbookLimits.damaged("its XML is broken");
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw WorkbookLimits.damaged("it has an address or an index that is none");
    }
  }

  private static boolean isDamage(IOException e) {
    return e instanceof ZipException
        || e instanceof EOFException
        || e instanceof CharConversionException
        || e instanceof UnsupportedEncodingException;
  }

  private ReadableWorkbook open() throws IOException {
    return new ReadableWorkbook(file.toFile(), new ReadingOptions(true, false));
  }

  private int choose(ReadableWorkbook book, FileShape shape) throws IOException {
    List<Sheet> all = book.getSheets().toList();
    String asked = options.sheet();
    List<Sheet> filled = new ArrayList<>();
    for (Sheet each : all) {
      boolean hasRows = hasRows(book, each);
      shape.sheets.add(new FileShape.SheetEntry(each.getName(), isHidden(each), hasRows));
      if (hasRows) {
        filled.add(each);
      }
    }
    if (asked != null) {
      return book.findSheet(asked)
          .or(
              () ->
                  all.stream()
                      .filter(each -> each.getName().strip().equalsIgnoreCase(asked.strip()))
                      .findFirst())
          .orElseThrow(
              () ->
                  new BadFile(
                      "It has no sheet " + quote(asked) + ". Its sheets are " + listed(all) + "."))
          .getIndex();
    }
    if (filled.size() > 1) {
      throw new BadFile("It has rows in the sheets " + listed(filled) + ". Pick one with --sheet.");
    }
    if (filled.isEmpty()) {
      throw new BadFile("None of its sheets has rows.");
    }
    if (isHidden(filled.get(0))) {
      notes.put("sheet", "Read the sheet " + listed(filled) + ", since no other has rows.");
    }
    return filled.get(0).getIndex();
  }

  private boolean hasRows(ReadableWorkbook book, Sheet candidate) throws IOException {
    try (SheetReader rows = new SheetReader(book, candidate.getIndex(), copy, limits)) {
      return rows.next() != null;
    } catch (BadFile e) {
      // A fault in a sheet that was not asked for refuses nothing.
      if (options.sheet() == null) {
        throw e;
      }
      return true;
    }
  }

  private static String listed(List<Sheet> sheets) {
    return sheets.stream()
        .limit(MAX_LISTED)
        .map(each -> quote(each.getName()) + (isHidden(each) ? " (hidden)" : ""))
        .collect(Collectors.joining(", ", "", sheets.size() > MAX_LISTED ? " and more" : ""));
  }

  private static boolean isHidden(Sheet sheet) {
    return sheet.getVisibility() != SheetVisibility.VISIBLE;
  }

  private CellRow header(ReadableWorkbook book) throws IOException {
    List<CellRow> sample = new ArrayList<>();
    try (SheetReader rows = new SheetReader(book, sheet, copy, limits)) {
      for (SheetRow row = rows.next(); row != null; row = rows.next()) {
        sample.add(row.text(0));
        if (sample.size() == TableLayout.SAMPLE_ROWS || rows.chars() > BoundedText.SAMPLE_CHARS) {
          break;
        }
      }
    }
    CellRow found = TableLayout.header(sample, names);
    if (found == null) {
      throw new BadFile(
          sample.isEmpty()
              ? "The sheet has no rows."
              : "The sheet has no header. A table needs a row that names its columns, each in a cell of its own.");
    }
    return found;
  }

  private final class SheetLines implements TableSource {
    private final ReadableWorkbook book = open();
    private final SheetReader rows = new SheetReader(book, sheet, copy, limits);
    private final List<SheetColumn> columns = new ArrayList<>();
    private int hiddenRows;
    private int firstHiddenRow;

    SheetLines() throws IOException {
      for (String name : header.cells()) {
        columns.add(
            new SheetColumn(
                columns.size(), name, options, names, book.isDate1904(), notes::putIfAbsent));
      }
    }

    @Override
    public @Nullable Line next() throws IOException {
      SheetRow row = rows.next();
      if (row == null) {
        noteHiddenRows();
        return null;
      }
      reachedRow = row.number();
      if (row.hidden() && row.number() > header.number() && hiddenRows++ == 0) {
        firstHiddenRow = row.number();
      }
      CellRow text = row.text(columns.size());
      return new Line() {
        @Override
        public CellRow text() {
          return text;
        }

        @Override
        public JsonNode value(int column) throws BrokenRow {
          SheetCell cell = column < row.cells().size() ? row.cells().get(column) : SheetCell.EMPTY;
          return columns.get(column).value(cell, row.number());
        }
      };
    }

    private void noteHiddenRows() {
      if (hiddenRows > 0) {
        notes.put(
            "hidden",
            (hiddenRows == 1
                    ? "Row " + firstHiddenRow + " is"
                    : hiddenRows + " rows, from row " + firstHiddenRow + " on, are")
                + " hidden or filtered out. Hidden rows count like the others.");
      }
    }

    @Override
    public void close() throws IOException {
      try (book) {
        rows.close();
      }
    }
  }
}
