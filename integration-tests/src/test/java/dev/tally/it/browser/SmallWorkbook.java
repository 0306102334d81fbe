package dev.tally.it.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes an .xlsx file of numbers and of text that needs no escaping. */
final class SmallWorkbook {
  private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
  private static final String MAIN = SCHEMAS + "spreadsheetml/2006/main";
  private static final String RELATIONS = SCHEMAS + "officeDocument/2006/relationships";

  private SmallWorkbook() {}

  /** The sheets come in the order of their names. */
  static void write(Path file, Map<String, List<List<Object>>> sheets) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      StringBuilder names = new StringBuilder();
      StringBuilder links = new StringBuilder();
      int id = 0;
      for (var sheet : new TreeMap<>(sheets).entrySet()) {
        String part = "worksheets/sheet" + ++id + ".xml";
        names.append(
            "<sheet name='%s' sheetId='%s' r:id='r%s'/>".formatted(sheet.getKey(), id, id));
        links.append(link(id, "worksheet", part));
        add(zip, "xl/" + part, sheet(sheet.getValue()));
      }
      add(
          zip,
          "xl/workbook.xml",
          "<workbook xmlns='%s' xmlns:r='%s'><sheets>%s</sheets></workbook>"
              .formatted(MAIN, RELATIONS, names));
      add(zip, "xl/_rels/workbook.xml.rels", links(links));
      add(zip, "_rels/.rels", links(link(1, "officeDocument", "xl/workbook.xml")));
      add(
          zip,
          "[Content_Types].xml",
          """
          <Types xmlns='%spackage/2006/content-types'><Override PartName='/xl/workbook.xml'
            ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml'/></Types>
          """
              .formatted(SCHEMAS));
    }
  }

  private static String sheet(List<List<Object>> rows) {
    StringBuilder xml = new StringBuilder();
    for (int row = 1; row <= rows.size(); row++) {
      xml.append("<row r='%s'>".formatted(row));
      char column = 'A';
      for (Object cell : rows.get(row - 1)) {
        xml.append("<c r='%s%s'".formatted(column++, row))
            .append(
                cell instanceof Number
                    ? "><v>" + cell + "</v></c>"
                    : " t='inlineStr'><is><t>" + cell + "</t></is></c>");
      }
      xml.append("</row>");
    }
    return "<worksheet xmlns='%s'><sheetData>%s</sheetData></worksheet>".formatted(MAIN, xml);
  }

  private static String link(int id, String kind, String target) {
    return "<Relationship Id='r%s' Type='%s/%s' Target='%s'/>"
        .formatted(id, RELATIONS, kind, target);
  }

  private static String links(CharSequence links) {
    return "<Relationships xmlns='%spackage/2006/relationships'>%s</Relationships>"
        .formatted(SCHEMAS, links);
  }

  private static void add(ZipOutputStream zip, String name, String xml) throws IOException {
    zip.putNextEntry(new ZipEntry(name));
    zip.write(xml.getBytes(UTF_8));
  }
}
