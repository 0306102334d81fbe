package dev.tally.bench.stock;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bench.contender.EventShape;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventParserTest {
  @Test
  void keepsWhatTheCountersNeed() throws IOException {
    ParsedEvent event =
        parse(
            "{'type':'payment','source':'till','id':'7','data':{'card':'c1','extra':{'user':'no'},'user':'u1','merchant':'m1','amount':19.90}}");

    assertThat(event.isCounted).isTrue();
    assertThat(event.source + " " + event.id).isEqualTo("till 7");
    assertThat(event.keyValues).containsExactly("u1", "m1", "c1");
    assertThat(event.cents).isEqualTo(1_990);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2024-02-29T23:59:58.019Z", "2025-06-11T00:01:00Z", "2025-06-11T00:01:00+02:00"})
  void anEventOfAnotherTypeStillHasItsTime(String time) throws IOException {
    ParsedEvent event = parse("{'type':'tick','time':'" + time + "'}");

    assertThat(event.isCounted).isFalse();
    assertThat(event.timeMillis).isEqualTo(Instant.parse(time).toEpochMilli());
  }

  private static ParsedEvent parse(String json) throws IOException {
    return new EventParser(EventShape.PAYMENT).deserialize(json.replace('\'', '"').getBytes(UTF_8));
  }
}
