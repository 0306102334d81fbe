package dev.tally.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tally.counter.FieldValue;
import dev.tally.event.FieldReader.Field;
import dev.tally.event.OpenedEvent.Form;
import dev.tally.json.JsonContent;
import dev.tally.record.JsonOutput;
import dev.tally.record.UnreadableRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The oracle is the long way: the same calls make JSON, and a reader parses that. */
class FieldShortcutTest {
  private static final List<String> NAMES = List.of("a", "b", "a.b", "data", "é\"", "other");
  private static final List<String> PATHS = List.of("a", "b", "a.b", "a.b.a", "data.b", "é\"");
  private static final List<String> TEXTS = List.of("", "7", "\"\\\n\0", "é€😀", "{\"b\":1}");
  private static final double[] DOUBLES = {
    0, -0.0, 0.1, Double.parseDouble("2e23"), 1e-7, Double.NaN, -1 / 0.0
  };

  private final FieldReader reader = new FieldReader();
  private final List<Field> fields =
      PATHS.stream().flatMap(path -> Stream.of(reader.field(path), reader.topLevel(path))).toList();

  @Test
  void everyFieldIsAsInTheJson() throws Exception {
    int taken = 0;
    int rounds = 20_000;
    FieldShortcut shortcut = new FieldShortcut(reader);
    for (long seed = 0; seed < rounds; seed++) {
      long own = seed * 0x9E3779B97F4A7C15L;
      JsonContent event = json -> object(new Random(own), 0, json);
      if (!shortcut.read(event)) {
        shortcut = new FieldShortcut(reader);
        continue;
      }
      List<FieldValue> direct = values();
      byte[] json = new JsonOutput().of(event);
      reader.read(json, Form.PLAIN);
      assertThat(direct).as(() -> new String(json, UTF_8)).isEqualTo(values());
      taken++;
    }
    assertThat(taken).isBetween(rounds / 2, rounds - 1);
  }

  @Test
  void itGivesUpOnAllThatTheJsonIsRefusedFor() {
    List<JsonContent> refused =
        List.of(
            JsonGenerator::writeNull,
            json -> json.writeArray(new int[0], 0, 0),
            inOther(json -> json.writeString("\0".repeat(EventDecoder.MAX_BYTES / 6))),
            inOther(
                json ->
                    json.writeArray(
                        new long[EventDecoder.MAX_BYTES / 2], 0, EventDecoder.MAX_BYTES / 2)),
            nested(EventDecoder.MAX_DEPTH + 1),
            inOther(
                json -> {
                  throw new IOException("it is damaged");
                }));

    for (JsonContent event : refused) {
      assertThatThrownBy(() -> reader.read(new JsonOutput().of(event), Form.PLAIN))
          .isInstanceOfAny(UnreadableRecord.class, UnusableEvent.class);
      assertThat(new FieldShortcut(reader).read(event)).isFalse();
    }
  }

  @Test
  void anEventAsDeepAsTheLimitIsReadBothWays() throws Exception {
    reader.read(new JsonOutput().of(nested(EventDecoder.MAX_DEPTH)), Form.PLAIN);

    assertThat(new FieldShortcut(reader).read(nested(EventDecoder.MAX_DEPTH))).isTrue();
  }

  @Test
  void itTriesAgainSoonAfterGivingUpAndKeepsNothingOfThatEvent() {
    FieldShortcut shortcut = new FieldShortcut(reader);
    JsonContent withArray =
        json -> {
          json.writeStartObject();
          json.writeNumberField("a", 1);
          json.writeArrayFieldStart("b");
        };
    assertThat(shortcut.read(withArray)).isFalse();

    assertThat(Stream.generate(() -> shortcut.read(nested(2))).limit(100).toList())
        .startsWith(false)
        .endsWith(true);
    assertThat(values()).containsOnlyNulls();
  }

  private List<FieldValue> values() {
    return fields.stream().map(Field::value).toList();
  }

  private static JsonContent inOther(JsonContent value) {
    return json -> {
      json.writeStartObject();
      json.writeFieldName("other");
      value.writeTo(json);
      json.writeEndObject();
    };
  }

  private static JsonContent nested(int depth) {
    return depth == 0 ? JsonGenerator::writeNull : inOther(nested(depth - 1));
  }

  private static void object(Random random, int depth, JsonGenerator json) throws IOException {
    json.writeStartObject();
    for (int members = random.nextInt(5); members > 0; members--) {
      json.writeFieldName(new SerializedString(NAMES.get(random.nextInt(NAMES.size()))));
      value(random, depth + 1, json);
    }
    json.writeEndObject();
  }

  private static void value(Random random, int depth, JsonGenerator json) throws IOException {
    String text = TEXTS.get(random.nextInt(TEXTS.size()));
    byte[] padded = ("x" + text + "x").getBytes(UTF_8);
    long whole = random.nextLong() >> random.nextInt(64);
    double real =
        random.nextBoolean()
            ? DOUBLES[random.nextInt(DOUBLES.length)]
            : Double.longBitsToDouble(random.nextLong());
    switch (random.nextInt(depth < 4 ? 22 : 14)) {
      case 0 -> json.writeNull();
      case 1 -> json.writeBoolean(whole > 0);
      case 2 -> json.writeNumber((int) whole);
      case 3 -> json.writeNumber(whole);
      case 4 -> json.writeNumber(real);
      case 5 -> json.writeNumber((float) real);
      case 6 -> json.writeNumber(BigDecimal.valueOf(whole, random.nextInt(-30, 30)));
      case 7 -> json.writeNumber(BigInteger.valueOf(whole).pow(3));
      case 8 -> json.writeNumber(whole + ".50");
      case 9 -> json.writeString(text + "\ud800");
      case 10 -> json.writeString(new SerializedString(text));
      case 11 -> json.writeString(("x" + text).toCharArray(), 1, text.length());
      case 12 -> json.writeUTF8String(padded, 1, padded.length - 2);
      case 13 ->
          json.writeBinary(text.repeat(30).concat("xx").getBytes(UTF_8), 1, 30 * text.length());
      case 14 -> {
        json.writeStartArray();
        for (int items = random.nextInt(3); items > 0; items--) {
          value(random, depth + 1, json);
        }
        json.writeEndArray();
      }
      default -> object(random, depth, json);
    }
  }
}
