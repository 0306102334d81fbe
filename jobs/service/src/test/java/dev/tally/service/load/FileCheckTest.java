package dev.tally.service.load;

import static dev.tally.service.load.LoadRig.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code mode=check} tells of a file. */
class FileCheckTest {
  private static LoadRig rig;

  @BeforeAll
  static void serve(@TempDir Path folder) {
    rig = new LoadRig(folder);
  }

  @AfterAll
  static void stop() {
    assertThat(rig.publishedBatches).isEmpty();
    rig.close();
  }

  @Test
  void itSaysHowEachColumnAndTheTimesWereRead() throws Exception {
    JsonNode checked =
        rig.check(
            "type=t&idField=ref&zone=Europe/Berlin&skipBroken=true&firstWins=true",
            gzip(
                """
                Sales of March
                Ref;Date;Time;City ID;Amount;Tip
                a;soon;10:00;1;1;1
                b;14.03.2025;10:30;007;1.200,50;0,5
                b;14.03.2020;10:30;007;1,00;
                ;15.03.2025;09:00+00:00;8;3,00;
                """));

    assertThat(checked.at("/reading/time"))
        .isEqualTo(
            json(
                """
                {'columns': ['Date', 'Time'], 'zone': 'Europe/Berlin', 'zoneColumn': null,
                 'dateOrder': 'dmy', 'earliest': %s, 'latest': %s, 'untimed': 0, 'inZone': 1}"""
                    .formatted(seconds("2025-03-14T09:30:00Z"), seconds("2025-03-15T09:00:00Z"))));
    assertThat(
            texts(checked.path("reading"), "format", "gzip", "encoding", "delimiter", "headerLine"))
        .containsExactly("table", "true", "UTF-8", ";", "2");
    assertThat(texts(checked, "events", "skipped", "dropped", "unidentified"))
        .containsExactly("2", "1", "1", "1");
    JsonNode columns = checked.at("/reading/columns");
    assertThat(columns.findValuesAsText("readAs"))
        .containsExactly("id", "time", "time", "text", "number", "number");
    assertThat(columns.at("/3/fields"))
        .isEqualTo(json("[{'field': 'city_id', 'counters': ['sales']}]"));
    assertThat(columns.at("/4/samples/0"))
        .isEqualTo(json("{'line': 4, 'cell': '1.200,50', 'sent': '1200.50'}"));
    assertThat(columns.at("/2/samples/0/sent").asText()).isEqualTo("2025-03-14T09:30:00Z");
  }

  @Test
  void nestedMembersAreColumnsAndAVoidLacksNoTime() throws Exception {
    JsonNode reading =
        rig.check(
                "",
                """
                {"type": "t", "id": "a", "time": "2025-03-14T09:00:00Z", "data": {"amount": 1.50}}
                {"type": "t", "id": "a", "tallyaction": "void"}
                {"type": "t", "id": "b"}
                """)
            .path("reading");

    assertThat(reading.path("format").asText()).isEqualTo("jsonLines");
    assertThat(reading.path("columns").findValuesAsText("name"))
        .containsExactly("type", "id", "time", "data.amount", "tallyaction");
    assertThat(reading.at("/columns/3/fields/0/field").asText()).isEqualTo("amount");
    assertThat(texts(reading.path("time"), "untimed", "inZone")).containsExactly("1", "0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      zone=UTC            | a,b~1,2               | [{'option': 'type'}]
      type=t              | time,b~03/04/2025,2   | [{'option': 'dateOrder', 'value': 'dmy'}, {'option': 'dateOrder', 'value': 'mdy'}]
      type=t&timeField=c  | a,b~1,2               | [{'option': 'timeField'}]
      type=t&idField=a    | a,b~1,2~1,3           | [{'option': 'idField', 'example': 'a,OTHER'}, {'option': 'firstWins'}]
      type=t              | a,b~1,2~1,2,3         | [{'option': 'skipBroken'}]
      zone=UTC            | [{"a": 1, "b": 2}]    | [{'option': 'skipBroken'}, {'option': 'type'}]
      """)
  void aRefusalHasTheColumnsAndWhatWouldSettleIt(String options, String file, String remedies)
      throws Exception {
    JsonNode refused = rig.check(options, file.replace('~', '\n'));

    assertThat(refused.path("kind").asText()).isEqualTo("refused");
    assertThat(refused.path("remedies")).isEqualTo(json(remedies));
    assertThat(refused.path("message").toString()).contains("f.csv: ").doesNotContain("--");
    assertThat(refused.at("/reading/columns/1/name").asText()).isEqualTo("b");
    assertThat(refused.at("/reading/columns/1/samples/0/cell").asText()).isEqualTo("2");
  }

  @ParameterizedTest
  @CsvSource({"zone,Mars", "encoding,none", "counter,none", "type,%20"})
  void aWrongOptionIsItsOwnRemedy(String option, String value) throws Exception {
    assertThat(rig.check(option + "=" + value, "a\n1\n").path("remedies"))
        .isEqualTo(json("[{'option': '" + option + "'}]"));
  }

  @Test
  void aWorkbookOffersItsSheets() throws Exception {
    byte[] book = book(1, "North", "South");

    JsonNode refused = rig.check("type=t", book);
    JsonNode reading = rig.check("type=t&sheet=south", book).path("reading");

    assertThat(refused.path("remedies")).isEqualTo(json("[{'option': 'sheet'}]"));
    assertThat(refused.at("/reading/sheets")).isEqualTo(reading.path("sheets"));
    assertThat(reading.path("sheets").findValuesAsText("hasRows"))
        .containsExactly("true", "true", "false");
    assertThat(texts(reading, "format", "sheet")).containsExactly("workbook", "South");
    assertThat(reading.at("/columns/0/samples/0/sent").asText()).isEqualTo("South 1");
    assertThat(rig.check("sheet=South", book).at("/reading/columns/0/samples/0/cell").asText())
        .isEqualTo("South 1");
  }

  @Test
  void whatWouldTakeTooMuchIsRefused() throws Exception {
    assertThat(refusal(book(20_000, "North")))
        .endsWith("over 1 MiB of memory. Save the sheet as CSV.");
    assertThat(refusal(gzip("a\n" + ("x".repeat(99) + "\n").repeat(50_000))))
        .contains("unpacks to over 4 MiB");
    assertThat(refusal(("a\n" + "1\n".repeat(LoadRig.ROWS + 1)).getBytes(UTF_8)))
        .contains("over 100000 rows");
    assertThat(refusal(("{}\n{}\n{\"a\": [" + "{},".repeat(100_000) + "{}]}").getBytes(UTF_8)))
        .contains("line 3: The row has over 100000 values");
    assertThat(refusal(new byte[] {0x1f, (byte) 0x8b, 1})).contains("starts as gzip");
  }

  @Test
  void manyValuesInAllAreNoFault() throws Exception {
    String rows = "{\"a\": [1,2,3,4,5,6,7,8,9]},".repeat(30_000) + "{}";

    for (String file : List.of("[" + rows + "]", "{\"rows\": [" + rows + "]}")) {
      assertThat(rig.check("type=t", file).path("events").asInt()).isEqualTo(30_001);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 500", "2000, 120"})
  void theSampleIsBoundedAndFromAllOverTheFile(int width, int atLeast) throws Exception {
    String rows =
        IntStream.range(0, 2_000)
            .mapToObj(n -> n + "," + "x".repeat(width) + "\n")
            .collect(Collectors.joining());

    List<String> sample =
        rig.check("type=t", "n,text\n" + rows)
            .path("sample")
            .valueStream()
            .map(JsonNode::asText)
            .toList();

    assertThat(sample).hasSizeBetween(atLeast, SpreadSample.MAX_EVENTS);
    assertThat(String.join("", sample)).hasSizeLessThanOrEqualTo(SpreadSample.MAX_BYTES);
    assertThat(sample.stream().map(event -> json(event).path("n").asInt()).toList())
        .isSorted()
        .anyMatch(n -> n < 200)
        .anyMatch(n -> n > 1_800);
  }

  private static String refusal(byte[] file) throws Exception {
    return rig.check("type=t", file).at("/message/0").asText();
  }

  private static List<String> texts(JsonNode object, String... names) {
    return List.of(names).stream().map(name -> object.path(name).asText()).toList();
  }

  private static long seconds(String time) {
    return Instant.parse(time).getEpochSecond();
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  /** With an empty sheet at its end. */
  private static byte[] book(int rows, String... sheets) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook book = new Workbook(bytes, "Tally", "1.0")) {
      for (String name : sheets) {
        Worksheet sheet = book.newWorksheet(name);
        sheet.value(0, 0, "city_id");
        for (int row = 1; row <= rows; row++) {
          sheet.value(row, 0, name + " " + row);
        }
      }
      book.newWorksheet("Empty");
    }
    return bytes.toByteArray();
  }
}
