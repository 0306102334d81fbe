package dev.tally.event;

import static dev.tally.event.EventDecoderTest.bytes;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Input at and past the limits, put through the fuzz target's checks. */
class HostileEventsTest {
  private static final String COUNTED = "sum:a=1";
  private static final String MARKS = "q" + "\u0301\u0323".repeat(250_000);

  @Test
  void anEventMayBeOneMebibyte() {
    int room = EventDecoder.MAX_BYTES - "{'key':'sum:a','x':''}".length();
    assertThat(direct("'x':'" + "x".repeat(room) + "'")).isEqualTo(COUNTED);
    assertThat(direct("'x':'" + "x".repeat(room + 1) + "'")).isEqualTo("too_large");
  }

  @Test
  void anEventMayBeNested64Deep() {
    assertThat(direct("'x':" + "[".repeat(63) + "]".repeat(63))).isEqualTo(COUNTED);
    assertThat(direct("'x':" + "[".repeat(64) + "]".repeat(64))).isEqualTo("too_large");
    assertThat(direct("'data':{".repeat(100_000))).isEqualTo("too_large");
  }

  @Test
  void aKeyMayHave1024Bytes() {
    assertThat(outcome("{'key':'sum:" + "é".repeat(510) + "'}")).endsWith("é=1");
    assertThat(outcome("{'key':'sum:" + "e\u0301".repeat(510) + "'}")).endsWith("é=1");
    assertThat(outcome("{'key':'sum:a" + "é".repeat(510) + "'}")).isEqualTo("too_large/sum");
    assertThat(outcome("{'type':'t','v':1,'k':'" + ":".repeat(341) + "'}"))
        .contains("too_large/sum");
    assertThat(outcome("{'key':'%" + ":".repeat(1_000_000) + "'}")).isEqualTo("too_large");
  }

  @Test
  void hugeNumbersAreRefusedOnlyWhereTheyAreRead() {
    String huge = "9".repeat(1_000_000);
    assertThat(direct("'x':" + huge)).isEqualTo(COUNTED);
    assertThat(direct("'value':" + huge)).isEqualTo("bad_field/sum");
    assertThat(direct("'value':1e" + huge)).isEqualTo("bad_field/sum");
    assertThat(direct("'time':" + huge)).isEqualTo("bad_time");
    assertThat(outcome("{'type':'t','v':1,'k':" + huge + "}")).contains("too_large/sum");
  }

  @Test
  void longAndCountlessNamesAreSkipped() {
    assertThat(direct("'" + "n".repeat(1_000_000) + "':1")).isEqualTo(COUNTED);
    assertThat(
            direct(
                IntStream.range(0, 90_000)
                    .mapToObj(i -> "'" + i + "':1")
                    .collect(Collectors.joining(","))))
        .isEqualTo(COUNTED);
  }

  /** Putting these in NFC would take minutes. */
  @Test
  void aMegabyteOfCombiningMarksIsNeverSorted() {
    assertThat(outcome("{'key':'sum:" + MARKS + "'}")).isEqualTo("too_large");
    assertThat(outcome("{'type':'t','v':1,'k':'" + MARKS + "'}")).contains("too_large/sum");
    assertThat(outcome("{'type':'t','k':'a','id':1,'v':'" + MARKS + "'}")).contains("other:a:1=1");
    assertThat(direct("'id':'" + MARKS + "'")).isEqualTo(COUNTED);
    assertThat(outcome("{'type':'" + MARKS + "'}")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"c0ba", "e080ba", "eda080", "eda0bdedb880", "f4908080", "e282", "80", "ff"})
  void invalidUtf8IsMalformedWhereverItIs(String hex) {
    String bad = new String(HexFormat.of().parseHex(hex), ISO_8859_1);
    for (String event : new String[] {"{'key':'sum:@'}", "{'key':'sum:a','x':'@'}", "{'@':1}"}) {
      assertThat(outcome(event.replace('\'', '"').replace("@", bad).getBytes(ISO_8859_1)))
          .isEqualTo("malformed_event");
    }
  }

  @Test
  void utf16IsMalformed() {
    assertThat(outcome("{\"key\":\"sum:a\"}".getBytes(UTF_16LE))).isEqualTo("malformed_event");
  }

  private static String direct(String members) {
    return outcome("{'key':'sum:a'," + members + "}");
  }

  private static String outcome(String event) {
    return outcome(bytes(event));
  }

  private static String outcome(byte[] event) {
    return EventDecoderTest.outcome(DecoderFuzzTarget.check(event));
  }
}
