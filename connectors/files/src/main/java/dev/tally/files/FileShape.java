package dev.tally.files;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.files.CellReader.CellRow;
import dev.tally.files.RowReader.FileRow;
import dev.tally.files.TableSource.Line;
import dev.tally.json.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the reading has found out about a file's form so far. It outlasts a refusal. */
final class FileShape {
  /** How many rows that are no objects a look at the first rows passes over. */
  private static final int MAX_BROKEN = 100;

  enum Kind {
    TABLE("table"),
    JSON("json"),
    JSON_LINES("jsonLines"),
    WORKBOOK("workbook");

    private final String label;

    Kind(String label) {
      this.label = label;
    }
  }

  record SheetEntry(String name, boolean hidden, boolean hasRows) {}

  /** Starts a reading. */
  interface Opener<T> {
    T open() throws IOException;
  }

  final List<SheetEntry> sheets = new ArrayList<>();
  boolean gzip;
  @Nullable Kind kind;
  @Nullable Charset encoding;
  @Nullable String delimiter;
  @Nullable String sheet;

  private @Nullable CellRow header;
  private @Nullable Opener<TableSource> lines;
  private @Nullable Opener<RowReader> objects;

  void isTable(CellRow header, Opener<TableSource> lines) {
    this.header = header;
    this.lines = lines;
  }

  void isJson(Opener<RowReader> objects) {
    this.objects = objects;
  }

  /** With the header's names, if there is one, and no rows. */
  ColumnSamples columns() {
    return new ColumnSamples(header == null ? List.of() : TableRows.columnNames(header.cells()));
  }

  /** The first rows as they are written, which needs no option to be right. */
  ColumnSamples firstRows() throws IOException {
    ColumnSamples samples = columns();
    try {
      if (header != null && lines != null) {
        addLines(header, lines, samples);
      } else if (objects != null) {
        addObjects(objects, samples);
      }
    } catch (BadFile named) {
      // The refusal tells of it, or of an earlier fault. The rows before it still show.
    }
    return samples;
  }

  ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("format", kind == null ? null : kind.label)
            .put("gzip", gzip)
            .put("encoding", encoding == null ? null : encoding.name())
            .put("delimiter", delimiter)
            .put("headerLine", header == null ? null : Long.valueOf(header.number()))
            .put("sheet", sheet);
    ArrayNode all = json.putArray("sheets");
    for (SheetEntry each : sheets) {
      all.addObject()
          .put("name", each.name)
          .put("hidden", each.hidden)
          .put("hasRows", each.hasRows);
    }
    return json;
  }

  private static void addLines(CellRow header, Opener<TableSource> lines, ColumnSamples samples)
      throws IOException {
    List<String> names = TableRows.columnNames(header.cells());
    try (TableSource source = lines.open()) {
      for (Line line = source.next(); line != null && !samples.isFull(); line = source.next()) {
        CellRow text = line.text();
        if (text.number() > header.number()) {
          ObjectNode fields = Json.object();
          for (int i = 0; i < Math.min(names.size(), text.cells().size()); i++) {
            fields.put(names.get(i), text.cells().get(i));
          }
          samples.add(ColumnSamples.cellsOf(new FileRow(text.number(), fields)));
        }
      }
    }
  }

  private static void addObjects(Opener<RowReader> objects, ColumnSamples samples)
      throws IOException {
    try (RowReader rows = objects.open()) {
      for (int broken = 0; broken < MAX_BROKEN && !samples.isFull(); ) {
        try {
          FileRow row = rows.next();
          if (row == null) {
            return;
          }
          samples.add(ColumnSamples.cellsOf(row));
        } catch (BrokenRow e) {
          broken++;
        }
      }
    }
  }
}
