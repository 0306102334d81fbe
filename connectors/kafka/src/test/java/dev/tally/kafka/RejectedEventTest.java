package dev.tally.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.event.Reject;
import dev.tally.event.RejectCode;
import dev.tally.record.NamedBytes;
import dev.tally.record.RecordContent;
import java.util.Collections;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.Test;

class RejectedEventTest {
  private static final Reject REJECT = new Reject(RejectCode.BAD_TIME, "Why.", null);

  @Test
  void itKeepsTheKeyAndHeadersButNoneThatPassesForItsOwn() {
    RecordContent sent =
        new RecordContent(
            bytes("k"),
            bytes("v"),
            List.of(
                new NamedBytes("trace", bytes("1")),
                new NamedBytes("trace", null),
                new NamedBytes("tally.counter", bytes("c")),
                new NamedBytes("tally.counterId", bytes("7")),
                new NamedBytes("tally.json", bytes("forged")),
                new NamedBytes("tally.truncated", bytes("true"))));
    ProducerRecord<byte[], byte[]> record =
        RejectedEvent.of(REJECT, null, "t-0@1", RejectedEvent.keep(sent, null)).toRecord("r");
    assertThat(record.key()).isEqualTo(sent.key());
    assertThat(record.value()).isEqualTo(sent.value());
    assertThat(record.headers())
        .map(Header::key)
        .containsExactly("trace", "trace", "tally.code", "tally.message", "tally.origin");
  }

  @Test
  void aBinaryRecordKeepsItsBytesAndShowsItsJson() {
    RejectedEvent reject =
        RejectedEvent.of(
            REJECT, null, "t-0@1", RejectedEvent.keep(RecordContent.of(new byte[5]), bytes("{}")));
    assertThat(reject.toRecord("r").value()).isEqualTo(new byte[5]);
    assertThat(reject.shown()).isEqualTo(bytes("{}"));
  }

  @Test
  void noKeyOrHeadersMakeItLarge() {
    byte[] large = new byte[2 << 20];
    for (RecordContent sent :
        List.of(
            new RecordContent(large, bytes("v"), List.of()),
            new RecordContent(null, bytes("v"), List.of(new NamedBytes("h", large))),
            new RecordContent(
                null, bytes("v"), List.of(new NamedBytes("h".repeat(large.length), null))),
            new RecordContent(
                null, bytes("v"), Collections.nCopies(20_000, new NamedBytes("h", null))))) {
      RejectedEvent reject =
          RejectedEvent.of(REJECT, null, "t-0@1", RejectedEvent.keep(sent, null));
      assertThat(reject.truncated()).isTrue();
      assertThat(reject.content().pack()).hasSizeLessThan(6 << 10);
      assertThat(reject.shown()).isEqualTo(bytes("v"));
    }
  }

  @Test
  void itsCountersIdIsReadBackAndMayBeAbsent() {
    Reject byRides = new Reject(RejectCode.BAD_FIELD, "Why.", "rides");
    assertThat(readBack(RejectedEvent.of(byRides, 7, "t-0@1", null).cut()).counterId())
        .isEqualTo(7);
    assertThat(readBack(RejectedEvent.of(byRides, null, "t-0@1", null)).counterId()).isNull();

    var passedOn =
        new RecordContent(null, bytes("v"), List.of(new NamedBytes("tally.counterId", bytes("x"))));
    assertThat(readBack(RejectedEvent.of(byRides, null, "t-0@1", passedOn)).counterId()).isNull();
  }

  private static RejectedEvent readBack(RejectedEvent reject) {
    ProducerRecord<byte[], byte[]> written = reject.toRecord("r");
    var read = new ConsumerRecord<>("r", 0, 0, written.key(), written.value());
    written.headers().forEach(read.headers()::add);
    return RejectedEvent.fromRecord(read);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
