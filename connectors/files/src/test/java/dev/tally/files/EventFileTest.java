package dev.tally.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.bucket.Increment;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.json.Decimals;
import dev.tally.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them, judged by what the job's decoder makes of their events. */
class EventFileTest {
  private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  private static final String FIRST = "2025-03-14T10:00:00Z s:Köln 1234.5";
  private static final String SECOND = "2025-04-02T13:05:00Z s:São Paulo -2";
  private static final String CSV =
      "time,city,v\n2025-03-14 10:00,Köln,1234.5\n2025-04-02 13:05,São Paulo,-2\n";
  private static final String ONE =
      "{\"time\": \"2025-03-14 10:00\", \"city\": \"Köln\", \"v\": 1234.5}";
  private static final String TWO =
      "{\"time\": \"2025-04-02 13:05\", \"city\": \"São Paulo\", \"v\": -2}";
  private static final String LINES = ONE + "\n" + TWO + "\n";
  private static final String ARRAY = "[\n" + ONE + ",\n" + TWO + "\n]";

  private String type = "sale";
  private String timeField;
  private String idField;
  private DateOrder order;
  private DecimalMark mark;
  private Charset encoding;
  private boolean skipBroken;
  private List<String> notes;

  static Stream<String> sameAsClean() {
    String semicolons = CSV.replace(',', ';');
    return Stream.of(
        CSV,
        semicolons,
        CSV.replace(',', '\t'),
        CSV.replace(',', '|'),
        CSV.replace(",", " , "),
        CSV.replace("\n", "\r\n"),
        CSV.replace('\n', '\r'),
        CSV.strip(),
        CSV + "\u001a",
        CSV.replace("\n", "\n  \n,,\n"),
        CSV.replace("\n", ",\n"),
        CSV.replaceAll("[^,\n]+", "\"$0\""),
        CSV.replace("Köln", "\u00a0Köln\0"),
        CSV.replace("ö", "o\u0308"),
        CSV.replace("Köln", "=\"Köln\""),
        CSV.replace("time,city,v", "TIME, City ,V"),
        CSV.replaceAll("(?m)^(?=2)", "7,").replace("time", ",time"),
        "Sales; all cities\n\n" + CSV,
        "Sales,,\n,,\n" + CSV,
        "# Exported: 2025-05-01\n# By: city, day\n" + CSV,
        "City,all\nFrom,2025-03-01\n" + CSV,
        "Where,,What\n" + CSV,
        "sep=;\n" + semicolons,
        CSV.replace("v\n", "v\n,,EUR\n"),
        CSV + "Total,,1232.5\n",
        CSV + "(2 rows)\n",
        CSV.replace("\n2025-04", "\n\ufefftime,city,v\n2025-04"),
        semicolons.replace("1234.5", "1234,5"),
        semicolons.replace("1234.5", "1.234,50 €"),
        CSV.replace("1234.5", "\"1,234.5\"").replace(",-2", ",(2)"),
        CSV.replace("1234.5", "\"1234,5\""),
        CSV.replace("2025-03-14", "14/03/2025").replace("2025-04-02", "02/04/2025"),
        CSV.replace("2025-03-14", "3/14/25").replace("2025-04-02 13:05", "4/2/25 1:05 PM"),
        "note\ttime\tcity\tv\n\"Big\" sale\t2025-03-14 10:00\tKöln\t1234.5\n\t2025-04-02 13:05\tSão Paulo\t-2\n",
        "[note],v,city,time\n\"a;b\n\"\"c\"\"\",1234.5,Köln,2025-03-14 10:00\n5\" nail,-2,São Paulo,2025-04-02 13:05\n",
        LINES,
        LINES.replace('\n', '\r'),
        LINES.replace("\n", ",\r\n \n"),
        "// export\n" + LINES,
        ONE + TWO,
        LINES.replace(", ", ",\n").replace("{", "{\n"),
        LINES.replace("city", "City").replace("1234.5", "\"1,234.5\""),
        ARRAY,
        "{\"sales\": [" + ONE + ",\n" + TWO + "]}",
        "/* export */ " + ARRAY.replace("\n]", ",]"),
        ARRAY.replace("2025-03-14", "2025/03/14"),
        "{\"meta\": {\"tags\": [{}]}, \"ids\": [1], \"sales\": " + ARRAY + ", \"next\": null}");
  }

  @ParameterizedTest
  @MethodSource
  void sameAsClean(String content) throws Exception {
    assertThat(counted(content)).containsExactly(FIRST, SECOND);
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8,true",
    "UTF-16LE,true",
    "UTF-16BE,true",
    "UTF-32LE,true",
    "windows-1252,false"
  })
  void everyFormatInEveryEncodingPackedOrNot(Charset charset, boolean marked) throws Exception {
    for (String content : List.of(CSV.replaceAll("[^,\n]+", "\"$0\""), LINES, ARRAY)) {
      byte[] bytes = ((marked ? "\ufeff" : "") + content).getBytes(charset);
      assertThat(counted(bytes)).containsExactly(FIRST, SECOND);
      assertThat(counted(gzip(bytes))).containsExactly(FIRST, SECOND);
    }
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        arguments(
            "time,v\n03/04/2025,1\n05/06/2025,2\n",
            "line 2: \"03/04/2025\" is 2025-04-03 with --date-order dmy, and 2025-03-04 with --date-order mdy"),
        arguments("time,v\n25-03-14,1\n", "--date-order ymd"),
        arguments(
            "time,v\n13/04/2025,1\n04/13/2025,2\n",
            "line 3: The date \"04/13/2025\" has its day and month in another order than \"13/04/2025\" on line 2"),
        arguments(
            "city;v\na;5\nb;1.234\n",
            "line 3: \"1.234\" in \"v\" is 1.234 with --decimal-mark point, and 1234 with"),
        arguments("city,v\na,\"1,234\"\n", "--decimal-mark"),
        arguments("time\tv\n14.03.2025\t1.234\n", "--decimal-mark"),
        arguments(
            "city,v\n\"a\nb\",1\n\nc,1,5\n", "line 5: The row has 3 cells, and the header has 2"),
        arguments(CSV + "2025-04-03,Os", "line 4: The row has 2 cells"),
        arguments("v,city\n1,a\n2,\"b\n3,c\n", "line 3: A quote is left open"),
        arguments(CSV + ",Oslo,1\n", "line 4: The time in \"time\" is empty"),
        arguments(CSV + "2999-01-01,Oslo,1\n", "line 4: The time \"2999-01-01T00:00:00Z\""),
        arguments("city,v,v\na,1,2\n", "Two columns are called \"v\""),
        arguments("City,CITY,v\na,b,2\n", "Two fields could be \"city\""),
        arguments(CSV.substring(CSV.indexOf('\n') + 1), "has no header"),
        arguments("```csv\n" + CSV + "```\n", "code fence"),
        arguments("PK\3\4", "workbook"),
        arguments(LINES + "{\"v\": \n" + LINES, "line 3: The JSON is broken"),
        arguments(
            "{\"time\": {\"0\": \"2025-03-14\"}, \"v\": {\"0\": 1}}", "one object for each event"),
        arguments("[" + ONE + ",\n7]", "line 2: The row is not a JSON object"),
        arguments("[" + ONE + ",\n" + TWO, "line 2: The JSON is broken"));
  }

  @ParameterizedTest
  @MethodSource
  void refused(String content, String message) {
    assertThatThrownBy(() -> counted(content))
        .isInstanceOf(BadFile.class)
        .hasMessageContaining(message);
  }

  @Test
  void aColumnThatNoCounterReadsYetIsReadyForABackfill() throws Exception {
    assertThat(events("v;tip\n1;1.200\n1;n/a\n1;1.200,50\n"))
        .extracting(event -> event.path("tip").asText())
        .containsExactly("1200", "n/a", "1200.50");
    assertThat(events("v;tip\n1,5;1.200\n").get(0).path("tip").asText()).isEqualTo("1200");

    String ambiguous = "v;tip\n1;1.200\n";
    assertThat(events(ambiguous).get(0).path("tip").asText()).isEqualTo("1.200");
    assertThat(notes).anyMatch(note -> note.contains("1200 with --decimal-mark comma"));
    mark = DecimalMark.COMMA;
    assertThat(events(ambiguous).get(0).path("tip").asText()).isEqualTo("1200");
  }

  @Test
  void aRowWithoutAnEndIsRefusedBeforeItFillsTheHeap() {
    assertThatThrownBy(() -> counted("v,city\n1,\"" + "a\n".repeat(2 << 20)))
        .hasMessageContaining("line 2: The row is over 1 MiB");
    assertThatThrownBy(() -> counted("[{\"a\": [" + "1,".repeat(2 << 20)))
        .hasMessageContaining("over 1 MiB");
    assertThatThrownBy(() -> counted(Arrays.copyOf(gzip(CSV.getBytes(UTF_8)), 40)))
        .hasMessageContaining("cut short");
  }

  @ParameterizedTest
  @CsvSource({"utf-16le", "utf-16be"})
  void utf16WithoutAMarkNamesTheFlagThatReadsIt(String name) throws Exception {
    byte[] file = LINES.getBytes(name);
    assertThatThrownBy(() -> counted(file)).hasMessageContaining("--encoding " + name);
    encoding = Charset.forName(name);
    assertThat(counted(file)).containsExactly(FIRST, SECOND);
  }

  @Test
  void theLastRowSettlesTheFirst() throws Exception {
    String doubtful = "03/04/2025;a;1.234\n".repeat(20_000);
    assertThat(
            counted(
                ("time;city;v\n" + doubtful + "03/14/2025;Köln;0,5\n")
                    .getBytes(Encodings.WINDOWS_1252)))
        .startsWith("2025-03-04T00:00:00Z s:a 1234")
        .endsWith("2025-03-14T00:00:00Z s:Köln 0.5");
  }

  @Test
  void whatIsPlainByConventionNeedsNoFlag() throws Exception {
    assertThat(counted("time,city,v\n03/03/2025,007,1.234\n"))
        .containsExactly("2025-03-03T00:00:00Z s:007 1.234");
    assertThat(counted("time;city;tax;v\n03.04.2025;1,5;0,5;1.234\n"))
        .containsExactly("2025-04-03T00:00:00Z s:1,5 1234");
    assertThat(events("v\n1\n2\n")).hasSize(2);
    assertThat(events("name,size\ncity,5\nb,6\n")).hasSize(2);
  }

  @Test
  void flagsSettleWhatTheFileDoesNot() throws Exception {
    byte[] file =
        "time;city;v\n03/04/2025;Москва;1,234\n".getBytes(Charset.forName("windows-1251"));
    assertThatThrownBy(() -> counted(file))
        .hasMessageContaining("line 2")
        .hasMessageContaining("--encoding");
    encoding = Charset.forName("windows-1251");
    order = DateOrder.MDY;
    mark = DecimalMark.COMMA;
    assertThat(counted(file)).containsExactly("2025-03-04T00:00:00Z s:Москва 1.234");
  }

  @Test
  void brokenRowsCanBeLeftOutAndAreNamed() throws Exception {
    skipBroken = true;
    assertThat(counted(ONE + "\n{\"v\":\n{\"time\": \"2999-01-01\"}\n" + TWO))
        .containsExactly(FIRST, SECOND);
    assertThat(notes).hasSize(2).first().asString().contains("Skipped line 2");
  }

  @Test
  void withATypeARowIsOnlyData() throws Exception {
    String csv = "id,type,time,Sold At,ref\n1,gift,noon,2025-03-14,r1\n";
    timeField = "sold_at";
    JsonNode event = events(csv).get(0);
    assertThat(event.has("id")).isFalse();
    assertThat(event.get("data").toString())
        .isEqualTo("{\"id\":\"1\",\"type\":\"gift\",\"time\":\"noon\"}");
    assertThat(event.get("time").asText()).isEqualTo("2025-03-14T00:00:00Z");
    idField = "ref";
    assertThat(events(csv).get(0).get("id").asText()).isEqualTo("r1");
    timeField = "when";
    assertThatThrownBy(() -> events(csv))
        .hasMessageContaining("no column \"when\" for --time-field");
  }

  @Test
  void withoutATypeARowIsAnEvent() throws Exception {
    type = null;
    String event =
        "{\"type\":\"sale\",\"id\":\"e\",\"source\":\"s\",\"items\":[{}],\"data\":{\"v\":0.1234567890123456789012345}}";
    assertThat(events(event)).singleElement().hasToString(event);
    assertThat(notes).singleElement().asString().contains("count as of now");
    assertThat(counted("Key;Value;Time\ns:Köln;1.234,5;2025-03-14 10:00\n")).containsExactly(FIRST);
    assertThatThrownBy(() -> events(CSV)).hasMessageContaining("--type");
  }

  @Test
  void aNestedTimeIsFound() throws Exception {
    timeField = "properties.time";
    assertThat(
            counted(
                "{\"features\": [{\"properties\": {\"time\": 1741946400000}, \"city\": \"Köln\", \"v\": 1234.5}]}"))
        .containsExactly(FIRST);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "[]", "time,city,v\n"})
  void anEmptyFileIsSaidToBeEmpty(String content) throws Exception {
    assertThat(events(content)).isEmpty();
    assertThat(notes).containsExactly("file: It holds no events.");
  }

  private List<String> counted(String content) throws Exception {
    return counted(content.getBytes(UTF_8));
  }

  private List<String> counted(byte[] content) throws Exception {
    String counter =
        """
        {"name": "s", "template": "s:{city}", "eventType": "sale", "aggregation": "sum", "valueField": "v"}""";
    EventDecoder decoder =
        new EventDecoder(
            Catalog.of(List.of(Counter.of(1, CounterJson.read(Json.MAPPER.readTree(counter))))),
            null);
    List<String> counted = new ArrayList<>();
    for (byte[] event : read(content)) {
      DecodedEvent decoded = decoder.decode(event, NOW.toEpochMilli(), null, NOW.getEpochSecond());
      assertThat(decoded.rejects()).isEmpty();
      for (Increment each : decoded.increments()) {
        counted.add(each.time() + " " + each.key() + " " + Decimals.canonical(each.value()));
      }
    }
    return counted;
  }

  private List<JsonNode> events(String content) throws Exception {
    List<JsonNode> events = new ArrayList<>();
    for (byte[] event : read(content.getBytes(UTF_8))) {
      events.add(Json.MAPPER.readTree(event));
    }
    return events;
  }

  private List<byte[]> read(byte[] content) throws Exception {
    ReadOptions options =
        new TestOptions(
                new CountedFields()
                    .add(Map.of("city", FieldKind.TEXT, "v", FieldKind.NUMBER), null))
            .type(type)
            .timeField(timeField)
            .idField(idField)
            .dateOrder(order)
            .decimalMark(mark)
            .encoding(encoding)
            .skipBroken(skipBroken)
            .build();
    try (RereadableInput input = RereadableInput.of("file", new ByteArrayInputStream(content))) {
      EventFile file = EventFile.check(input, options, NOW, () -> {});
      notes = file.notes();
      List<byte[]> events = new ArrayList<>();
      file.forEach((event, line) -> events.add(event));
      return events;
    }
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }
}
