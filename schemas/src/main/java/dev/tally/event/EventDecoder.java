package dev.tally.event;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.bucket.Increment;
import dev.tally.bucket.LedgerLine;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.Keys;
import dev.tally.event.OpenedEvent.Form;
import dev.tally.json.JsonContent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns an event's bytes into increments and rejects, for one topic at one config version. No input
 * makes it throw. Not thread-safe.
 */
public final class EventDecoder {
  public static final int MAX_BYTES = 1 << 20;
  public static final int MAX_DEPTH = 64;

  private final Catalog catalog;
  private final FieldReader reader = new FieldReader();
  private final FieldReader.Field directValue = reader.field(CounterDefinition.DIRECT_VALUE);
  private final FieldShortcut shortcut = new FieldShortcut(reader);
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
    return decode(new OpenedEvent(event, Form.PLAIN), recordMillis, onlyCounter, now);
  }

  /** The same, for an event of any form. */
  public DecodedEvent decode(
      OpenedEvent event, long recordMillis, @Nullable String onlyCounter, long now) {
    try {
      reader.read(event);
      return decodeRead(event.form(), recordMillis, onlyCounter, now);
    } catch (UnusableEvent refusal) {
      return DecodedEvent.rejected(refusal.by(null), null);
    }
  }

  /** What the event's JSON would decode to, without making that. Null if it must be made. */
  public @Nullable DecodedEvent tryWithoutJson(
      JsonContent event, long recordMillis, @Nullable String onlyCounter, long now) {
    try {
      return shortcut.read(event) ? decodeRead(Form.PLAIN, recordMillis, onlyCounter, now) : null;
    } catch (UnusableEvent refusal) {
      return DecodedEvent.rejected(refusal.by(null), null);
    }
  }

  /** Why no counter at all could take the event, or null if one could. */
  public @Nullable Reject check(byte[] event, long now) {
    try {
      reader.read(event, Form.PLAIN);
      if (envelope.type() == null) {
        envelope.key();
      }
      if (envelope.kind(Form.PLAIN) != LedgerLine.Kind.VOID) {
        envelope.time(now * 1_000, now);
      }
      envelope.identity();
      return null;
    } catch (UnusableEvent refusal) {
      return refusal.by(null);
    }
  }

  /** Whether the event that was read last is no correction, and leaves its time to its record. */
  public boolean lastWasUntimed() {
    try {
      return !envelope.hasTime() && envelope.kind(Form.PLAIN) == LedgerLine.Kind.EVENT;
    } catch (UnusableEvent refused) {
      return false;
    }
  }

  private DecodedEvent decodeRead(
      Form form, long recordMillis, @Nullable String onlyCounter, long now) throws UnusableEvent {
    String type = envelope.type();
    Counter only = onlyCounter == null ? null : named(onlyCounter);
    if (type == null) {
      return withinLimits(direct(recordMillis, only, now));
    }
    DecodedEvent decoded = withinLimits(typed(type, form, recordMillis, only, now));
    byte[] before = reader.notes().before();
    if (before == null || decoded.correction() == null) {
      return decoded;
    }
    // The old row has the same type, and is read as an update so that only the itemized counters
    // look at it.
    List<Increment> old = null;
    if (before.length > 0) {
      reader.read(before, Form.ROW_UPDATED);
      old = typed(type, Form.ROW_UPDATED, recordMillis, only, now).increments();
    }
    return decoded.replacing(Replaced.of(old, decoded.increments(), envelope.hasTime(), catalog));
  }

  private DecodedEvent typed(
      String type, Form form, long recordMillis, @Nullable Counter only, long now) {
    MatcherIndex ofType = byType.get(type);
    if (ofType == null) {
      return new DecodedEvent(List.of(), List.of(), null, type, null, null);
    }
    try {
      return matched(type, form, ofType, new TimeOnDemand(recordMillis, now), only);
    } catch (UnusableEvent refusal) {
      return DecodedEvent.rejected(refusal.by(null), type);
    }
  }

  private DecodedEvent matched(
      String type, Form form, MatcherIndex ofType, TimeOnDemand time, @Nullable Counter only)
      throws UnusableEvent {
    LedgerLine.Kind kind = envelope.kind(form);
    boolean corrects = kind != LedgerLine.Kind.EVENT;
    // An amend that a counter's filter turns away still takes back what the event had added there.
    // Nor can the index say who wants a row whose columns are not all known.
    List<CounterMatcher> matchers =
        corrects || !reader.notes().unavailable().isEmpty() ? ofType.all() : ofType.candidates();
    List<Increment> increments = new ArrayList<>(matchers.size());
    List<Reject> rejects = new ArrayList<>(0);
    List<Counter> corrected = corrects ? new ArrayList<>() : List.of();
    for (CounterMatcher matcher : matchers) {
      if ((only != null && only.id() != matcher.counter().id())
          || (form.isChange() && !matcher.counter().definition().itemized())) {
        continue;
      }
      try {
        requireFit(kind, matcher.counter());
        if (kind != LedgerLine.Kind.VOID) {
          matcher.addIncrements(increments, time, time.now);
        }
        if (corrects) {
          corrected.add(matcher.counter());
        }
      } catch (UnusableEvent refusal) {
        rejects.add(refusal.by(matcher.counter().name()));
      }
      if (time.refusal != null) {
        throw time.refusal;
      }
    }
    String identity = increments.isEmpty() && corrected.isEmpty() ? null : envelope.identity();
    return new DecodedEvent(
        increments,
        rejects,
        identity,
        null,
        type,
        correction(kind, corrected),
        form == Form.ROW_CREATED && !corrects);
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
    LedgerLine.Kind kind = envelope.kind(Form.PLAIN);
    Instant time = kind == LedgerLine.Kind.VOID ? null : envelope.time(recordMillis, now);
    String identity = envelope.identity();
    try {
      requireFit(kind, counter);
      List<Increment> increments =
          time == null
              ? List.of()
              : List.of(CounterMatcher.direct(counter, key, time, directValue, now));
      return new DecodedEvent(
          increments, List.of(), identity, null, null, correction(kind, List.of(counter)));
    } catch (UnusableEvent refusal) {
      return DecodedEvent.rejected(refusal.by(counter.name()), null);
    }
  }

  private static void requireFit(LedgerLine.Kind kind, Counter counter) throws UnusableEvent {
    if (kind != LedgerLine.Kind.EVENT && !counter.definition().itemized()) {
      throw new UnusableEvent(
          RejectCode.NOT_ITEMIZED,
          "The counter is not itemized, so it cannot "
              + kind.label()
              + " an event, and is unchanged");
    }
  }

  private @Nullable Correction correction(LedgerLine.Kind kind, List<Counter> counters) {
    return kind == LedgerLine.Kind.EVENT || counters.isEmpty()
        ? null
        : new Correction(kind, counters, envelope.hasTime(), List.of());
  }

  /** An itemized counter stores the id in every line, and has a line for each element. */
  private static DecodedEvent withinLimits(DecodedEvent event) {
    String identity = event.identity();
    if (identity == null
        || (EventIds.fitsALine(identity)
            && (long) identity.length() * event.increments().size() <= MAX_BYTES)) {
      return event;
    }
    Map<Counter, Integer> lines = new TreeMap<>(Comparator.comparingInt(Counter::id));
    if (event.correction() != null) {
      event.correction().counters().forEach(counter -> lines.put(counter, 0));
    }
    event.increments().forEach(increment -> lines.merge(increment.counter(), 1, Integer::sum));
    List<Reject> rejects = new ArrayList<>(event.rejects());
    Set<Integer> refusing = new HashSet<>();
    lines.forEach(
        (counter, count) -> {
          String why = counter.definition().itemized() ? whyNoLines(identity, count) : null;
          if (why != null) {
            rejects.add(new Reject(RejectCode.TOO_LARGE, why, counter.name()));
            refusing.add(counter.id());
          }
        });
    return event.only(counter -> !refusing.contains(counter.id()), rejects);
  }

  private static @Nullable String whyNoLines(String identity, int lines) {
    if (!EventIds.fitsALine(identity)) {
      return "The source and the id are over %s characters, which is the most for an itemized counter"
          .formatted(EventIds.MAX_ITEMIZED_CHARS);
    }
    return (long) identity.length() * lines <= MAX_BYTES
        ? null
        : "Each of the %s elements gets a line with the source and the id, and those come to over 1 MiB"
            .formatted(lines);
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
