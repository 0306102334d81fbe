package dev.tally.kafka;

import static dev.tally.record.NamedBytes.lastText;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.event.EventDecoder;
import dev.tally.event.Reject;
import dev.tally.record.EventRecord;
import dev.tally.record.NamedBytes;
import dev.tally.record.RecordContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A record of the rejected topic.
 *
 * @param origin {@code topic-partition@offset}
 * @param counter the name that the refusing counter had then
 * @param counterId that counter's id. Null also in the rejects of earlier releases
 * @param content the rejected record, cut if {@code truncated}
 */
public record RejectedEvent(
    String code,
    String message,
    String origin,
    @Nullable String counter,
    @Nullable Integer counterId,
    RecordContent content,
    boolean truncated) {
  private static final String CODE_HEADER = "tally.code";
  private static final String MESSAGE_HEADER = "tally.message";
  private static final String ORIGIN_HEADER = "tally.origin";
  private static final String COUNTER_ID_HEADER = "tally.counterId";
  private static final String TRUNCATED_HEADER = "tally.truncated";
  private static final String JSON_HEADER = "tally.json";

  /** A producer's headers of these names are left out, or they would pass for the reject's. */
  private static final Set<String> OWN_HEADERS =
      Set.of(
          CODE_HEADER,
          MESSAGE_HEADER,
          ORIGIN_HEADER,
          COUNTER_ID_HEADER,
          TRUNCATED_HEADER,
          JSON_HEADER,
          EventRecord.COUNTER_HEADER);

  /** The largest event, with room for a key and headers. */
  private static final int MAX_WEIGHT = EventDecoder.MAX_BYTES + (64 << 10);

  /** One without a counter's id. */
  public RejectedEvent(
      String code,
      String message,
      String origin,
      @Nullable String counter,
      RecordContent content,
      boolean truncated) {
    this(code, message, origin, counter, null, content, truncated);
  }

  /**
   * What a reject keeps of a record. {@code json} is a binary one's value, to show in its place.
   */
  public static RecordContent keep(RecordContent record, byte @Nullable [] json) {
    List<NamedBytes> headers = new ArrayList<>();
    if (json != null) {
      // One byte more than is shown tells that there was more.
      headers.add(
          new NamedBytes(JSON_HEADER, RecordContent.start(json, RecordContent.CUT_BYTES + 1)));
    }
    record.headers().stream()
        .filter(header -> !OWN_HEADERS.contains(header.name()))
        .forEach(headers::add);
    return new RecordContent(record.key(), record.value(), headers);
  }

  /** {@code kept} is from {@link #keep}, or null if the record is no longer at hand. */
  public static RejectedEvent of(
      Reject reject, @Nullable Integer counterId, String origin, @Nullable RecordContent kept) {
    RecordContent content = kept == null ? RecordContent.of(new byte[0]) : kept;
    RejectedEvent whole =
        new RejectedEvent(
            reject.code().label(),
            reject.message(),
            origin,
            reject.counter(),
            counterId,
            content,
            kept == null);
    return content.value().length > EventDecoder.MAX_BYTES || content.weight() > MAX_WEIGHT
        ? whole.cut()
        : whole;
  }

  /** The event for people to read: a binary one's JSON, and otherwise the record's value. */
  public byte[] shown() {
    return Objects.requireNonNullElse(
        NamedBytes.last(content.headers(), JSON_HEADER), content.value());
  }

  RejectedEvent cut() {
    return new RejectedEvent(code, message, origin, counter, counterId, content.cut(), true);
  }

  ProducerRecord<byte[], byte[]> toRecord(String topic) {
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(topic, content.key(), content.value());
    Headers headers = record.headers();
    content.headers().forEach(header -> headers.add(header.name(), header.value()));
    headers.add(CODE_HEADER, code.getBytes(UTF_8));
    headers.add(MESSAGE_HEADER, message.getBytes(UTF_8));
    headers.add(ORIGIN_HEADER, origin.getBytes(UTF_8));
    if (counter != null) {
      headers.add(EventRecord.COUNTER_HEADER, counter.getBytes(UTF_8));
    }
    if (counterId != null) {
      headers.add(COUNTER_ID_HEADER, counterId.toString().getBytes(UTF_8));
    }
    if (truncated) {
      headers.add(TRUNCATED_HEADER, "true".getBytes(UTF_8));
    }
    return record;
  }

  static RejectedEvent fromRecord(ConsumerRecord<byte[], byte[]> record) {
    RecordContent content = ConsumedRecords.content(record);
    List<NamedBytes> headers = content.headers();
    return new RejectedEvent(
        Objects.toString(lastText(headers, CODE_HEADER), ""),
        Objects.toString(lastText(headers, MESSAGE_HEADER), ""),
        Objects.toString(lastText(headers, ORIGIN_HEADER), ""),
        lastText(headers, EventRecord.COUNTER_HEADER),
        counterId(lastText(headers, COUNTER_ID_HEADER)),
        keep(content, NamedBytes.last(headers, JSON_HEADER)),
        NamedBytes.last(headers, TRUNCATED_HEADER) != null);
  }

  /** An earlier release passed on a producer's header of that name, whatever it held. */
  private static @Nullable Integer counterId(@Nullable String header) {
    try {
      return header == null ? null : Integer.valueOf(header);
    } catch (NumberFormatException notOurs) {
      return null;
    }
  }
}
