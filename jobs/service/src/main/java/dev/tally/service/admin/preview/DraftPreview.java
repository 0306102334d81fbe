package dev.tally.service.admin.preview;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Figure;
import dev.tally.bucket.Increment;
import dev.tally.bucket.Percentile;
import dev.tally.counter.Aggregation;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterWarnings;
import dev.tally.counter.Keys;
import dev.tally.counter.Resolution;
import dev.tally.event.Correction;
import dev.tally.event.DecodedEvent;
import dev.tally.event.EventDecoder;
import dev.tally.event.Reject;
import dev.tally.event.RejectCode;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import dev.tally.mysql.DefinitionSize;
import dev.tally.settings.Settings;
import dev.tally.store.KeyRead;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a draft counter makes of a sample, by the decoder and the aggregates that the job uses. */
final class DraftPreview {
  private static final int SHOWN = 20;
  private static final List<Integer> UPPER_PERCENTILES = List.of(90, 99);

  /** With {@code each}, a sample can make far more keys than it has events. */
  private static final long MAX_HELD_BYTES = 16 << 20;

  private static final int KEY_BYTES = 250;

  private record Valued(String key, Figure figure, long events) {
    BigDecimal value() {
      return requireNonNull(figure.value());
    }
  }

  private final Counter draft;
  private final long now;
  private final FilterPreview filter;
  private final FieldPreview fields;
  private final ExamplePreview examples;
  private final Map<Settings.@Nullable Source, EventDecoder> decoders = new HashMap<>();
  private final Map<String, Aggregate> totals = new HashMap<>();
  private final RejectPreview rejects = new RejectPreview();
  private final Set<String> identities = new HashSet<>();

  /** For an itemized draft, the record that counts for each id. It is folded once all are seen. */
  private final Map<String, EventSample.Item> standing = new LinkedHashMap<>();

  private final LongSummaryStatistics times = new LongSummaryStatistics();
  private long heldBytes;
  private boolean hasMoreKeys;
  private int counted;
  private int withoutId;
  private int filtered;
  private int repeated;
  private int rejected;

  private DraftPreview(CounterDefinition draft, long now) {
    this.draft = Counter.of(1, draft);
    this.now = now;
    filter = new FilterPreview(draft);
    fields = new FieldPreview(draft);
    examples = new ExamplePreview(draft);
  }

  /** Validates a draft as a counter would be, except that it needs no name and is never paused. */
  static CounterDefinition draft(JsonNode json, Catalog inForce) {
    if (!(json instanceof ObjectNode given)) {
      throw new InvalidInput("counter", "must be a JSON object");
    }
    ObjectNode fields = given.deepCopy();
    if (!fields.hasNonNull("name") || "".equals(fields.get("name").textValue())) {
      String name = "draft";
      for (int n = 2; inForce.byName(name) != null; n++) {
        name = "draft_" + n;
      }
      fields.put("name", name);
    }
    CounterDefinition draft = CounterJson.read(fields);
    DefinitionSize.check(draft);
    return CounterJson.read(CounterJson.write(draft).put("paused", false));
  }

  static ObjectNode of(CounterDefinition draft, EventSample sample, Catalog inForce, Instant now) {
    DraftPreview preview = new DraftPreview(draft, now.getEpochSecond());
    String type = draft.eventType() == null ? null : Keys.normalize(draft.eventType());
    for (EventSample.Item item : sample.items()) {
      String only = item.onlyCounter();
      if ((item.type() == null || item.type().equals(type))
          && (only == null || only.equals(draft.name()))) {
        preview.take(item);
      }
    }
    preview.standing.values().forEach(item -> preview.addAll(item, preview.decode(item)));
    String conflict = draft.conflictWith(inForce.counters().stream().map(Counter::definition));
    ObjectNode json = preview.toJson(sample.items().size()).put("conflict", conflict);
    if (type != null) {
      NamePreview.warnOfType(json, type, sample);
    }
    sample
        .unreadable()
        .forEach(
            (source, why) -> {
              if (type != null && (source.type() == null || source.type().equals(type))) {
                CounterWarnings.add(
                    json, "unreadable_records", "Some recent records are left out, such as " + why);
              }
            });
    return json;
  }

  private DecodedEvent decode(EventSample.Item item) {
    return decoders
        .computeIfAbsent(
            item.source(), source -> new EventDecoder(Catalog.of(List.of(draft)), source))
        .decode(item.event(), item.timestampMillis(), null, now);
  }

  private void take(EventSample.Item item) {
    if (item.type() != null) {
      filter.take(item);
      fields.take(item);
    }
    DecodedEvent decoded = decode(item);
    String identity = decoded.identity();
    if (!decoded.rejects().isEmpty()) {
      refuse(item, decoded.rejects().get(0));
    } else if (decoded.correction() != null && identity != null) {
      correct(item, decoded, decoded.correction(), identity);
    } else if (decoded.increments().isEmpty()) {
      filtered++;
    } else if (identity != null && !identities.add(identity)) {
      repeated++;
    } else {
      counted++;
      withoutId += identity == null ? 1 : 0;
      if (identity != null && draft.definition().itemized()) {
        standing.put(identity, item);
      } else {
        addAll(item, decoded);
      }
    }
  }

  /** An id that the sample lacks is not unknown: its event may be older than the sample. */
  private void correct(
      EventSample.Item item, DecodedEvent decoded, Correction correction, String identity) {
    boolean seen = !identities.add(identity);
    EventSample.Item old = standing.get(identity);
    List<Increment> before = old == null ? List.of() : decode(old).increments();
    if (seen && isSame(before, decoded.increments(), correction.hasTime())) {
      repeated++;
      return;
    }
    counted++;
    standing.put(identity, item);
  }

  private static boolean isSame(List<Increment> before, List<Increment> after, boolean byTimeToo) {
    return before.size() == after.size()
        && IntStream.range(0, before.size())
            .allMatch(
                i ->
                    before.get(i).key().equals(after.get(i).key())
                        && before.get(i).value().compareTo(after.get(i).value()) == 0
                        && (!byTimeToo || before.get(i).time().equals(after.get(i).time())));
  }

  private void addAll(EventSample.Item item, DecodedEvent decoded) {
    examples.take(item, decoded.increments());
    for (Increment increment : decoded.increments()) {
      add(increment);
      times.accept(increment.time().getEpochSecond());
    }
  }

  private void add(Increment increment) {
    Aggregate total = totals.get(increment.key());
    if (total == null && heldBytes > MAX_HELD_BYTES) {
      hasMoreKeys = true;
      return;
    }
    if (total == null) {
      total = new Aggregate(draft.shape().aggregation());
      totals.put(increment.key(), total);
      heldBytes += KEY_BYTES + 2L * increment.key().length();
    }
    heldBytes -= total.weight();
    total.add(increment);
    heldBytes += total.weight();
  }

  private void refuse(EventSample.Item item, Reject reject) {
    // A direct key's time is read only once the key has matched. Its other faults are not ours.
    if (item.type() == null && reject.counter() == null && reject.code() != RejectCode.BAD_TIME) {
      return;
    }
    rejected++;
    rejects.take(item, reject);
  }

  private ObjectNode toJson(int sampled) {
    ObjectNode json =
        Json.object()
            .put("sampled", sampled)
            .put("matched", filtered + repeated + counted + rejected)
            .put("filtered", filtered)
            .put("repeated", repeated)
            .put("counted", counted)
            .put("rejected", rejected)
            .put("withoutId", withoutId)
            .put("additionCount", times.getCount());
    if (totals.isEmpty()) {
      json.putNull("fromTime").putNull("toTime");
    } else {
      Resolution resolution = draft.shape().resolution();
      json.put("fromTime", resolution.floor(times.getMin()))
          .put("toTime", resolution.next(times.getMax()));
    }
    addKeys(json.put("keyCount", totals.size()).putArray("keys"));
    if (hasMoreKeys) {
      json.put("more", true);
    }
    rejects.addTo(json.putArray("rejects"));
    examples.addTo(json);
    CounterWarnings.addTo(json, draft.definition());
    filter.addTo(json);
    fields.addTo(json, filter.fieldsWarnedOf());
    new RulePreview(draft.definition(), totals.keySet(), !hasMoreKeys).addTo(json, now);
    return json;
  }

  private void addKeys(ArrayNode keys) {
    List<Valued> all = new ArrayList<>();
    totals.forEach(
        (key, total) -> all.add(new Valued(key, total.figure(Percentile.MEDIAN), total.events())));
    all.sort(
        Comparator.comparing(Valued::value).reversed().thenComparing(Valued::key, KeyRead.ORDER));
    for (Valued valued : all.subList(0, Math.min(SHOWN, all.size()))) {
      ObjectNode json = keys.addObject().put("key", valued.key);
      draft
          .definition()
          .template()
          .dimensions(valued.key)
          .forEach(json.putObject("dimensions")::put);
      valued.figure.addTo(json).put("events", valued.events);
      if (draft.shape().aggregation() == Aggregation.PERCENTILE) {
        Aggregate total = requireNonNull(totals.get(valued.key));
        for (int p : UPPER_PERCENTILES) {
          json.put("p" + p, total.figure(new Percentile(BigDecimal.valueOf(p))).value());
        }
      }
    }
  }
}
