package dev.tally.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.event.DecodedEvent;
import dev.tally.event.Reject;
import dev.tally.event.RejectCode;
import dev.tally.json.Json;
import dev.tally.record.EventRecord;
import dev.tally.record.NamedBytes;
import dev.tally.record.RecordContent;
import dev.tally.record.RecordDecoder;
import dev.tally.record.RecordOpener;
import dev.tally.record.RecordSchema;
import dev.tally.record.UnreadableRecord;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordSchemasTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      own  | 7b7d         |                            | as it is
      own  | 00000007     |                            | as it is
      own  | 000000000702 |                            | schemaRegistry.url is not set
      own  | 000000000702 | application/avro           | schemaRegistry.url is not set
      own  | 000000000702 | application/octet-stream   | schemaRegistry.url is not set
          bare | ''           | application/avro           | as it is
          own  | 000000000702 | image/png                  | as it is
      ids  | 7b7d         |                            | give the source a schemaFile
      ids  | ''           |                            | give the source a schemaFile
      ids  | ''           | application/avro           | as it is
      bare | 0e           |                            | {"v":7}
      bare | 00           |                            | {"v":0}
      bare | 00000000070e |                            | set schemaRegistry.url in place of
      """)
  void tellsHowARecordIsWritten(String topic, String hex, String cloudEventType, String outcome)
      throws IOException {
    List<NamedBytes> headers =
        cloudEventType == null
            ? List.of()
            : List.of(
                new NamedBytes("ce_type", new byte[] {'t'}),
                new NamedBytes("content-type", cloudEventType.getBytes(UTF_8)));
    try (RecordSchemas schemas = new RecordSchemas(settings())) {
      assertThat(read(schemas, topic, HexFormat.of().parseHex(hex), headers)).contains(outcome);
    }
  }

  @Test
  void anyStartOfARecordIsReadOrRefused() throws IOException {
    Random random = new Random(5);
    try (RecordSchemas schemas = new RecordSchemas(settings())) {
      for (int i = 0; i < 2_000; i++) {
        byte[] value = new byte[random.nextInt(9)];
        random.nextBytes(value);
        Arrays.fill(value, 0, random.nextInt(value.length + 1), (byte) 0);
        assertThat(read(schemas, "bare", value, List.of()))
            .matches("\\{\"v\":-?\\d+}|The record cannot be read: .+");
        assertThat(read(schemas, "own", value, List.of()).equals("as it is"))
            .isEqualTo(value.length < 5 || value[0] != 0);
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          AVRO     | {'type':'record','name':'R','fields':[{'name':'key','type':'string'},{'name':'value','type':'long'}]} | 026b0e
          PROTOBUF | message M { optional string key = 1; optional int64 value = 2; }  | 000a016b1007
          JSON     | {'type':'object'}                                                 | 7b226b6579223a226b222c2276616c7565223a377d
          JSON     | {'properties':{'on':{'title':'io.debezium.time.Date'}}}           | 7b226b6579223a226b222c2276616c7565223a377d
          """)
  void aRecordOfEachTypeIsCountedAndADamagedOneRejected(String type, String text, String hex)
      throws Exception {
    Counter counter =
        Counter.of(
            1,
            CounterJson.read(
                Json.object().put("name", "k").put("template", "k").put("aggregation", "sum")));
    RecordDecoder decoder = new RecordDecoder(Catalog.of(List.of(counter)), null);
    long now = 1_750_000_000;
    try (FakeRegistry server = new FakeRegistry();
        SchemaRegistry registry =
            new SchemaRegistry(new Settings.Registry(server.url(), null, null, null))) {
      server.register(1, FakeRegistry.schema(type, AvroSamples.quoted(text)));
      RecordSchema schema = registry.schema(1).get();
      Function<String, DecodedEvent> decode =
          value ->
              decoder
                  .decode(
                      new EventRecord(
                          0,
                          0,
                          now * 1_000,
                          RecordContent.of(HexFormat.of().parseHex(value)),
                          schema),
                      now)
                  .get(0);

      assertThat(decode.apply(hex).increments())
          .map(one -> one.key() + "=" + one.value())
          .containsExactly("k=7");
      assertThat(decode.apply(hex.substring(0, hex.length() - 2)).rejects())
          .map(Reject::code)
          .containsExactly(RejectCode.MALFORMED_EVENT);
    }
  }

  private Settings settings() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("v.avsc"),
            "{\"type\":\"record\",\"name\":\"R\",\"fields\":[{\"name\":\"v\",\"type\":\"long\"}]}");
    return Settings.DEFAULTS.with(
        "sources",
        Map.of(
            "ids", Map.of("topic", "ids", "format", Settings.Format.AVRO),
            "bare",
                Map.of(
                    "topic",
                    "bare",
                    "format",
                    Settings.Format.AVRO,
                    "schemaFile",
                    file.toString())));
  }

  private static String read(
      RecordSchemas schemas, String topic, byte[] value, List<NamedBytes> headers) {
    EventRecord record = new EventRecord(0, 0, 0, new RecordContent(null, value, headers), null);
    CompletableFuture<RecordSchema> schema = schemas.lookup(topic).schemaOf(record);
    try {
      return schema == null
          ? "as it is"
          : new String(new RecordOpener(null).json(record.readBy(schema.join())), UTF_8);
    } catch (UnreadableRecord refused) {
      return refused.reject().message();
    }
  }
}
