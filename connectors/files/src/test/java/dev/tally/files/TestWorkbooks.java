package dev.tally.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes workbooks, changes them as other writers would, and reads them for a sum of v by city. */
final class TestWorkbooks {
  static final String SHEET = "xl/worksheets/sheet1.xml";
  static final String STRINGS = "xl/sharedStrings.xml";
  static final String BOOK = "xl/workbook.xml";
  static final LocalDateTime TIME = LocalDateTime.of(2025, 3, 14, 10, 30);

  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  /** A number and its format. */
  record Shown(Number number, String format) {}

  record Read(List<JsonNode> events, List<String> notes) {
    List<String> column(String name) {
      return events.stream().map(event -> event.path(name).asText()).toList();
    }
  }

  private TestWorkbooks() {}

  static byte[] book(Consumer<Workbook> content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(bytes, "Tally", "1.0")) {
      content.accept(book);
    }
    return bytes.toByteArray();
  }

  /** The columns time, city and v, with these cells in the rows below. */
  static byte[] sales(Object... cells) throws IOException {
    return book(book -> sales(book.newWorksheet("Sales"), cells));
  }

  static Worksheet sales(Worksheet sheet, Object... cells) {
    row(sheet, 0, "time", "city", "v");
    for (int i = 0; i < cells.length; i += 3) {
      row(sheet, 1 + i / 3, Arrays.copyOfRange(cells, i, i + 3));
    }
    return sheet;
  }

  static void row(Worksheet sheet, int row, Object... cells) {
    for (int column = 0; column < cells.length; column++) {
      Object cell = cells[column];
      if (cell instanceof Shown shown) {
        sheet.value(row, column, shown.number());
        sheet.style(row, column).format(shown.format().replace("\"", "&quot;")).set();
      } else if (cell instanceof LocalDateTime time) {
        sheet.value(row, column, time);
        sheet.style(row, column).format("yyyy-mm-dd h:mm:ss").set();
      } else if (cell instanceof Number number) {
        sheet.value(row, column, number);
      } else if (cell instanceof Boolean truth) {
        sheet.value(row, column, truth);
      } else if (cell instanceof String text && text.startsWith("=")) {
        sheet.formula(row, column, text.substring(1));
      } else if (cell != null) {
        sheet.value(row, column, cell.toString());
      }
    }
  }

  /** One sale, with XML that the writer cannot give in place of a cell of it. */
  static byte[] withCell(String address, String attributes, String content) throws IOException {
    return replaced(
        sales(TIME, "Köln", 1),
        SHEET,
        "<c r=\"" + address + "\".*?</c>",
        "<c r=\"" + address + "\" " + attributes + ">" + content + "</c>");
  }

  static byte[] replaced(byte[] book, String part, String pattern, String replacement)
      throws IOException {
    Map<String, String> parts = parts(book);
    assertThat(parts.get(part)).containsPattern(pattern);
    parts.put(part, parts.get(part).replaceFirst(pattern, replacement));
    return zip(parts);
  }

  static Map<String, String> parts(byte[] book) throws IOException {
    Map<String, String> parts = new LinkedHashMap<>();
    try (ZipFile zip = ZipFile.builder().setByteArray(book).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        parts.put(entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
      }
    }
    return parts;
  }

  static byte[] zip(Map<String, String> parts) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      zip.setLevel(3);
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  static Read read(byte[] content) throws Exception {
    return read(content, null, null, null);
  }

  static Read read(byte[] content, String sheet, String timeField, String idField)
      throws Exception {
    ReadOptions options =
        new TestOptions(
                new CountedFields()
                    .add(Map.of("city", FieldKind.TEXT, "v", FieldKind.NUMBER), null))
            .type("sale")
            .timeField(timeField)
            .idField(idField)
            .sheet(sheet)
            .build();
    try (RereadableInput input = RereadableInput.of("file", new ByteArrayInputStream(content))) {
      EventFile file = EventFile.check(input, options, NOW, () -> {});
      List<JsonNode> events = new ArrayList<>();
      file.forEach((event, line) -> events.add(Json.MAPPER.readTree(event)));
      return new Read(events, file.notes());
    }
  }

  static void assertRefused(byte[] content, String... words) {
    assertThatThrownBy(() -> read(content))
        .isInstanceOf(BadFile.class)
        .hasMessageContainingAll(words);
  }
}
