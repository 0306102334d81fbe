package dev.tally.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.record.CloudEventHeaders;
import dev.tally.record.RecordContent;
import dev.tally.settings.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Searches the rejected topic from its end backwards, within the bounds of a {@link TopicSearch}.
 * It blocks.
 */
public final class RejectedTail {
  /**
   * A reject as it is shown, and when it was written.
   *
   * @param event the start of the event, as JSON if it was binary
   * @param attributes the first of those that a CloudEvent had as headers
   */
  public record FoundReject(
      String code,
      String message,
      String origin,
      @Nullable String counter,
      @Nullable Integer counterId,
      String event,
      Map<String, String> attributes,
      boolean truncated,
      Instant at) {}

  /**
   * What a search came to.
   *
   * @param entries newest first
   * @param exhaustive false if a bound ended the search before it had as many as were wanted
   */
  public record Found(List<FoundReject> entries, boolean exhaustive) {}

  /**
   * A reject is written at least once, so a restart can repeat it. A later counter of the same name
   * may refuse the same record in its backfill, and that is no repeat.
   */
  private record Identity(
      String origin, String code, @Nullable String counter, @Nullable Integer counterId) {}

  private RejectedTail() {}

  /**
   * The newest rejects that match, or nothing if Kafka did not answer in time. {@code wanted} also
   * gets the time at which each was written.
   */
  public static Optional<Found> search(
      Settings.Kafka kafka, BiPredicate<RejectedEvent, Instant> wanted, int limit) {
    return TopicSearch.run(
            kafka, Topics.rejected(kafka), new Rejects(wanted), limit, TopicSearch::newest)
        .map(
            found ->
                new Found(found.matches(), found.exhaustive() || found.matches().size() == limit));
  }

  private record Rejects(BiPredicate<RejectedEvent, Instant> wanted)
      implements TopicSearch.Matching<FoundReject> {
    @Override
    public @Nullable FoundReject match(ConsumerRecord<byte[], byte[]> record) {
      RejectedEvent reject = RejectedEvent.fromRecord(record);
      Instant at = Instant.ofEpochMilli(record.timestamp());
      if (!wanted.test(reject, at)) {
        return null;
      }
      byte[] shown = reject.shown();
      CloudEventHeaders headers =
          CloudEventHeaders.find(
              reject.content().cut().headers(), value -> new String(value, UTF_8));
      return new FoundReject(
          reject.code(),
          reject.message(),
          reject.origin(),
          reject.counter(),
          reject.counterId(),
          new String(RecordContent.start(shown, RecordContent.CUT_BYTES), UTF_8),
          headers == null ? Map.of() : headers.attributes(),
          reject.truncated() || shown.length > RecordContent.CUT_BYTES,
          at);
    }

    @Override
    public Object identity(FoundReject found) {
      return new Identity(found.origin, found.code, found.counter, found.counterId);
    }

    @Override
    public Instant time(FoundReject found) {
      return found.at;
    }
  }
}
