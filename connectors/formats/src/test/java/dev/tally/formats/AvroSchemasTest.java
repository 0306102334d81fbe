package dev.tally.formats;

import static dev.tally.formats.AvroSamples.filled;
import static dev.tally.formats.AvroSamples.json;
import static dev.tally.formats.AvroSamples.parse;
import static dev.tally.formats.AvroSamples.quoted;
import static dev.tally.formats.AvroSamples.record;
import static dev.tally.formats.AvroSamples.written;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tally.record.RecordSchema;
import dev.tally.record.UnreadableRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.TimePeriod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AvroSchemasTest {
  private static final Instant AT = Instant.parse("2025-03-14T10:30:00.123456789Z");
  private static final LocalDateTime LOCAL = LocalDateTime.parse("2025-03-14T10:30:00.123456789");
  private static final String ID = "f81d4fae-7dec-11d0-a765-00a0c91e6bf6";
  private static final ByteBuffer MINUS_1210 = ByteBuffer.wrap(new byte[] {(byte) 0xFB, 0x46});
  private static final GenericData CONVERSIONS = new GenericData();

  static {
    Stream.of(
            new Conversions.DecimalConversion(),
            new Conversions.BigDecimalConversion(),
            new Conversions.UUIDConversion(),
            new Conversions.DurationConversion(),
            new TimeConversions.DateConversion(),
            new TimeConversions.TimeMillisConversion(),
            new TimeConversions.TimeMicrosConversion(),
            new TimeConversions.TimestampMillisConversion(),
            new TimeConversions.TimestampMicrosConversion(),
            new TimeConversions.TimestampNanosConversion(),
            new TimeConversions.LocalTimestampMillisConversion(),
            new TimeConversions.LocalTimestampMicrosConversion(),
            new TimeConversions.LocalTimestampNanosConversion())
        .forEach(CONVERSIONS::addLogicalTypeConversion);
  }

  static Stream<Arguments> values() {
    String fixed = "{'type':'fixed','name':'F','size':%s,'logicalType':'%s'%s}";
    String money = ",'precision':38,'scale':2";
    return Stream.of(
        arguments("'long'", Long.MIN_VALUE, "-9223372036854775808"),
        arguments("'float'", 0.1f, "0.1"),
        arguments("'double'", 0.1, "0.1"),
        arguments("'float'", Float.NaN, "'NaN'"),
        arguments("'double'", Double.NEGATIVE_INFINITY, "'-Infinity'"),
        arguments("'string'", "Zoë \"\n😀", "'Zoë \\'\\n😀'"),
        arguments("'bytes'", MINUS_1210, "'+0Y='"),
        arguments("['null','string']", "a", "'a'"),
        arguments("['null','string']", null, "null"),
        arguments("{'type':'map','values':'int'}", Map.of("a", 1), "{'a':1}"),
        arguments("{'type':'array','items':'boolean'}", List.of(true, false), "[true,false]"),
        arguments(logical("bytes", "decimal", money), new BigDecimal("-12.10"), "-12.10"),
        arguments(
            fixed.formatted(16, "decimal", money),
            new BigDecimal("-123456789012345678901234567890.12"),
            "-123456789012345678901234567890.12"),
        arguments(logical("bytes", "decimal", ",'precision':4"), new BigDecimal("17"), "17"),
        arguments(logical("bytes", "big-decimal", ""), new BigDecimal("-0.00125"), "-0.00125"),
        arguments(logical("int", "date", ""), LOCAL.toLocalDate(), "'2025-03-14'"),
        arguments(logical("int", "time-millis", ""), LocalTime.of(10, 30), "'10:30:00'"),
        arguments(logical("long", "time-micros", ""), LOCAL.toLocalTime(), "'10:30:00.123456'"),
        arguments(logical("long", "timestamp-millis", ""), AT, "'2025-03-14T10:30:00.123Z'"),
        arguments(logical("long", "timestamp-micros", ""), AT, "'2025-03-14T10:30:00.123456Z'"),
        arguments(logical("long", "timestamp-nanos", ""), AT, "'" + AT + "'"),
        arguments(logical("long", "timestamp-micros", ""), -1L, "'1969-12-31T23:59:59.999999Z'"),
        arguments(
            logical("long", "local-timestamp-millis", ""), LOCAL, "'2025-03-14T10:30:00.123Z'"),
        arguments(
            logical("long", "local-timestamp-micros", ""), LOCAL, "'2025-03-14T10:30:00.123456Z'"),
        arguments(logical("long", "local-timestamp-nanos", ""), LOCAL, "'" + AT + "'"),
        arguments(logical("string", "uuid", ""), UUID.fromString(ID), "'" + ID + "'"),
        arguments(fixed.formatted(16, "uuid", ""), UUID.fromString(ID), "'" + ID + "'"),
        arguments(
            fixed.formatted(12, "duration", ""),
            TimePeriod.of(1, 2, 4_000_000_000L),
            "{'months':1,'days':2,'milliseconds':4000000000}"),
        arguments(logical("long", "furlongs", ""), 7L, "7"),
        arguments(logical("string", "timestamp-millis", ""), "soon", "'soon'"),
        // Avro would drop the next three for their flaws.
        arguments(logical("bytes", "decimal", ",'scale':2"), MINUS_1210, "-12.10"),
        arguments(
            logical("bytes", "decimal", ",'precision':'4','scale':'2'"), MINUS_1210, "-12.10"),
        arguments("['null','int'],'logicalType':'date'", 20161, "'2025-03-14'"),
        arguments(connect("int", "io.debezium.time.Date"), 20161, "'2025-03-14'"),
        arguments(connect("long", "io.debezium.time.MicroTime"), 1_000_000L, "'00:00:01'"),
        arguments(
            connect("long", "io.debezium.time.MicroTimestamp"),
            1_000_000L,
            "'1970-01-01T00:00:01Z'"),
        arguments(connect("int", "io.debezium.time.Year"), 2025, "2025"),
        arguments(
            "{'type':'bytes','connect.name':'org.apache.kafka.connect.data.Decimal','connect.parameters':{'scale':'2'}}",
            MINUS_1210,
            "-12.10"));
  }

  @ParameterizedTest
  @MethodSource("values")
  void keepsWhatAValueMeans(String type, Object value, String expected) throws Exception {
    String schema = record("R", "v", type);
    byte[] bytes = written(filled(parse(schema), value), CONVERSIONS, false);
    assertThat(json(compiled(schema), bytes)).isEqualTo(quoted("{'v':" + expected + "}"));
  }

  @Test
  void readsDebeziumsDecimalOfAnyScaleAlsoWhereItIsOnlyNamed() throws Exception {
    String name = "io.debezium.data.VariableScaleDecimal";
    String schema =
        record(
            "R",
            "a",
            record(name, "scale", "'int'", "value", "'bytes'"),
            "b",
            "['null','" + name + "']");
    Schema decimal = parse(schema).getField("a").schema();
    GenericRecord row =
        filled(parse(schema), filled(decimal, 3, MINUS_1210), filled(decimal, 0, MINUS_1210));
    assertThat(json(compiled(schema), written(row))).isEqualTo(quoted("{'a':-1.210,'b':-1210}"));
  }

  @Test
  void followsARecursiveTypeAsDeepAsAnEventMayGo() throws Exception {
    RecordSchema list = compiled(record("Node", "next", "['null','Node']"));
    assertThat(json(list, hex("020200"))).isEqualTo(quoted("{'next':{'next':{'next':null}}}"));
    assertThatThrownBy(() -> json(list, hex("02".repeat(100_000) + "00")))
        .hasMessageContaining("nested over 64 deep");
    assertThatThrownBy(() -> json(compiled(record("Loop", "self", "'Loop'")), new byte[0]))
        .hasMessageContaining("nested over 64 deep");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'int'                                   | 020000                 | 2 bytes are left after its last field
          'int'                                   | 80                     | it ends too soon, at the field v
          'double'                                | 00000000               | it ends too soon, at the field v
          'int'                                   | 8080808010             | an int has over 32 bits
          'long'                                  | 8080808080808080808001 | a number has over 64 bits
          'boolean'                               | 07                     | a boolean is neither 0 nor 1
          ['null','int']                          | 04                     | a union of 2 has no index 2
          ['null','int']                          | 01                     | a union of 2 has no index -1
          {'type':'enum','name':'E','symbols':['A']} | 02                  | an enum of 1 has no index 1
          'string'                                | feffffff0761           | a length of 1073741823 passes its end
          'bytes'                                 | 01                     | a length is negative
          'string'                                | 04c080                 | a string is not UTF-8
          {'type':'map','values':'null'}          | 0202ff00               | a string is not UTF-8
          {'type':'fixed','name':'F','size':2000000000} | 00               | it ends too soon
          {'type':'array','items':'null'}         | feffffff0f00           | claims more items than fit
          {'type':'array','items':'null'}         | ffffffffffffffffff0100 | claims more items than fit
          {'type':'array','items':'null'}         | 80f10480f10480f10480f10480f10480f10400 | over 1 MiB as JSON
          {'type':'record','name':'In','fields':[{'name':'w','type':'int'}]} | 80 | at the field v.w
          """)
  void refusesBytesThatDoNotFit(String type, String bytes, String cause) throws IOException {
    RecordSchema schema = compiled(record("R", "v", type));
    assertThatThrownBy(() -> json(schema, hex(bytes)))
        .isInstanceOf(UnreadableRecord.class)
        .hasMessageContaining(cause);
  }

  @Test
  void stopsAnEmptyRecordThatDoublesAtEveryLevel() throws IOException {
    String type = record("T0");
    for (int level = 1; level < 60; level++) {
      type = record("T" + level, "a", type, "b", "'T" + (level - 1) + "'");
    }
    RecordSchema schema = AvroSchemas.ofFile(type.getBytes(UTF_8));
    assertThatThrownBy(() -> json(schema, new byte[0])).hasMessageContaining("over 1 MiB");
  }

  @Test
  void refusesANameThatNoJsonCouldHold() {
    for (String schema :
        List.of(
            record("R", "\\ud800", "'int'"),
            record("R", "v", "{'type':'enum','name':'E','symbols':['\\ud800']}"))) {
      assertThatThrownBy(() -> compiled(schema))
          .isInstanceOf(IOException.class)
          .hasMessageContaining("half of a Unicode character");
    }
  }

  @Test
  void takesNamesAndDefaultsThatOnlyOtherParsersAllow() throws Exception {
    String schema =
        "{'type':'record','name':'my-app.R','fields':[{'name':'unit-price','type':'int','default':null}]}";
    assertThat(json(compiled(schema), hex("02"))).isEqualTo(quoted("{'unit-price':1}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'type':                     | it is not JSON at line 1
          'string'                     | its type is string, and an event needs a record
          {'type':'object'}            | it is not an Avro schema
          {'type':'record','name':'R','fields':[{'name':'v','type':'shop.Money'}]} | shop.Money
          {'type':'map','values':{'type':'bytes','logicalType':'decimal','scale':1.5}} | scale is not a whole number
          """)
  void saysWhyASchemaCannotBeUsed(String schema, String cause) {
    assertThatThrownBy(() -> compiled(schema))
        .isInstanceOf(IOException.class)
        .hasMessageContaining(cause);
  }

  private static RecordSchema compiled(String schema) throws IOException {
    return AvroSchemas.ofText(quoted(schema), List.of());
  }

  private static String logical(String type, String name, String more) {
    return "{'type':'%s','logicalType':'%s'%s}".formatted(type, name, more);
  }

  private static String connect(String type, String name) {
    return "{'type':'%s','connect.version':1,'connect.name':'%s'}".formatted(type, name);
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }
}
