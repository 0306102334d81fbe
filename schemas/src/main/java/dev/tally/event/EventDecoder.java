package dev.tally.event;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.bucket.Increment;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.Keys;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns an event's bytes into increments and rejects, for one topic at one config version. No input
 * makes it throw. Not thread-safe.
 */
public final class EventDecoder {
  public static final int MAX_BYTES = 1 << 20;

  private final Catalog catalog;
  private final FieldReader reader = new FieldReader();
  private final FieldReader.Field directValue = reader.field(CounterDefinition.DIRECT_VALUE);
  private final Envelope envelope;
  private final Map<String, MatcherIndex> byType = new HashMap<>();

  /** {@code source} describes an existing topic, and is null for Tally's own events. */
  public EventDecoder(Catalog catalog, @Nullable SourceTopic source) {
    this.catalog = catalog;
    envelope = new Envelope(reader, source);
    for (Counter counter : catalog.counters()) {
      String type = counter.definition().eventType();
      if (type != null) {
        MatcherIndex matchers =
            byType.computeIfAbsent(Keys.normalize(type), unused -> new MatcherIndex());
        if (!counter.definition().paused()) {
          matchers.add(counter, reader);
        }
      }
    }
  }

  /**
   * Decodes one event.
   *
   * @param recordMillis the Kafka record's timestamp, which stands in for an absent time
   * @param onlyCounter the name in the record's {@code tally.counter} header
   * @param now the clock, in Unix seconds
   */
  public DecodedEvent decode(
      byte[] event, long recordMillis, @Nullable String onlyCounter, long now) {
    try {
      reader.read(event);
      String type = envelope.type();
      Counter only = onlyCounter == null ? null : named(onlyCounter);
      return type == null ? direct(recordMillis, only, now) : typed(type, recordMillis, only, now);
    } catch (UnusableEvent refusal) {
      return DecodedEvent.rejected(refusal.by(null));
    }
  }

  /** Why no counter at all could take the event, or null if one could. */
  public @Nullable Reject check(byte[] event, long now) {
    try {
      reader.read(event);
      if (envelope.type() == null) {
        envelope.key();
      }
      envelope.time(now * 1_000, now);
      envelope.identity();
      return null;
    } catch (UnusableEvent refusal) {
      return refusal.by(null);
    }
  }

  private DecodedEvent typed(String type, long recordMillis, @Nullable Counter only, long now)
      throws UnusableEvent {
    MatcherIndex ofType = byType.get(type);
    if (ofType == null) {
      return new DecodedEvent(List.of(), List.of(), null, type);
    }
    List<CounterMatcher> matchers = ofType.candidates();
    List<Increment> increments = new ArrayList<>(matchers.size());
    List<Reject> rejects = new ArrayList<>(0);
    TimeOnDemand time = new TimeOnDemand(recordMillis, now);
    for (CounterMatcher matcher : matchers) {
      if (only != null && only.id() != matcher.counter().id()) {
        continue;
      }
      try {
        matcher.addIncrements(increments, time, now);
      } catch (UnusableEvent refusal) {
        rejects.add(refusal.by(matcher.counter().name()));
      }
      if (time.refusal != null) {
        throw time.refusal;
      }
    }
    return new DecodedEvent(
        increments, rejects, increments.isEmpty() ? null : envelope.identity(), null);
  }

  private DecodedEvent direct(long recordMillis, @Nullable Counter only, long now)
      throws UnusableEvent {
    String key = Keys.canonical(envelope.key());
    Counter counter = key.length() > Keys.MAX_CHARS ? null : catalog.byKey(key);
    if (counter == null || (only != null && only.id() != counter.id())) {
      String templates = only == null ? "no counter's template" : "no key of " + only.name();
      throw new UnusableEvent(
          Keys.isTooLong(key) ? RejectCode.TOO_LARGE : RejectCode.UNKNOWN_COUNTER,
          "The key "
              + quote(key)
              + (Keys.isTooLong(key)
                  ? " is over " + Keys.MAX_BYTES + " bytes"
                  : " matches " + templates));
    }
    if (counter.definition().paused()) {
      return DecodedEvent.SKIPPED;
    }
    Instant time = envelope.time(recordMillis, now);
    String identity = envelope.identity();
    try {
      Increment increment = CounterMatcher.direct(counter, key, time, directValue, now);
      return new DecodedEvent(List.of(increment), List.of(), identity, null);
    } catch (UnusableEvent refusal) {
      return DecodedEvent.rejected(refusal.by(counter.name()));
    }
  }

  private Counter named(String name) throws UnusableEvent {
    Counter counter = catalog.byName(name);
    if (counter == null) {
      throw new UnusableEvent(
          RejectCode.UNKNOWN_COUNTER,
          "The tally.counter header names " + quote(name) + ", and there is no such counter");
    }
    return counter;
  }

  /** An event that no counter wants is not rejected for its time, and costs no parse of it. */
  private final class TimeOnDemand implements CounterMatcher.EventTime {
    private final long recordMillis;
    private final long now;
    private @Nullable Instant time;
    private @Nullable UnusableEvent refusal;

    TimeOnDemand(long recordMillis, long now) {
      this.recordMillis = recordMillis;
      this.now = now;
    }

    @Override
    public @Nullable Instant get() {
      if (time == null && refusal == null) {
        try {
          time = envelope.time(recordMillis, now);
        } catch (UnusableEvent unusable) {
          refusal = unusable;
        }
      }
      return time;
    }
  }
}
