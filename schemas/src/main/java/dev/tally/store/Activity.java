package dev.tally.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** What became of some events, by counter. Mutable, and not thread-safe. */
public final class Activity {
  /** Stands for the types that no longer fit. */
  public static final String OTHER_TYPES = "(other)";

  /** Producers choose the types. */
  private static final int MAX_TYPES = 1_000;

  private static final int MAX_TYPE_CHARS = 255;
  private static final int FORMAT = 1;

  public enum Outcome {
    COUNTED(0),
    FILTERED(1),
    REPEATED(2),
    REJECTED(3);

    private final int slot;

    Outcome(int slot) {
      this.slot = slot;
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final Outcome[] OUTCOMES = Outcome.values();

  private final Map<Integer, long[]> byCounterId = new HashMap<>();
  private final Map<String, Long> unmatched = new HashMap<>();

  public void add(int counterId, Outcome outcome, long events) {
    slots(counterId)[outcome.slot] += events;
  }

  /** One event had another outcome than it was, or will be, added under. */
  public void move(int counterId, Outcome from, Outcome to) {
    long[] slots = slots(counterId);
    slots[from.slot]--;
    slots[to.slot]++;
  }

  /** It runs for each increment, and {@code computeIfAbsent} is too large to be inlined. */
  private long[] slots(int counterId) {
    long[] slots = byCounterId.get(counterId);
    if (slots == null) {
      slots = new long[OUTCOMES.length];
      byCounterId.put(counterId, slots);
    }
    return slots;
  }

  /** For events of a type that no counter has. */
  public void addUnmatched(String type, long events) {
    int named = unmatched.size() - (unmatched.containsKey(OTHER_TYPES) ? 1 : 0);
    boolean fits =
        type.length() <= MAX_TYPE_CHARS && (named < MAX_TYPES || unmatched.containsKey(type));
    unmatched.merge(fits ? type : OTHER_TYPES, events, Long::sum);
  }

  public void addAll(Activity other) {
    for (int id : other.byCounterId.keySet()) {
      for (Outcome outcome : OUTCOMES) {
        add(id, outcome, other.events(id, outcome));
      }
    }
    other.unmatched.forEach(this::addUnmatched);
  }

  public long events(int counterId, Outcome outcome) {
    long[] events = byCounterId.get(counterId);
    return events == null ? 0 : events[outcome.slot];
  }

  /** The number of events, by type. */
  public Map<String, Long> unmatched() {
    return Collections.unmodifiableMap(unmatched);
  }

  public boolean isEmpty() {
    return byCounterId.isEmpty() && unmatched.isEmpty();
  }

  public String toJson() {
    ObjectNode json = Json.object().put("format", FORMAT);
    ObjectNode counters = json.putObject("counters");
    for (int id : byCounterId.keySet()) {
      ObjectNode counter = counters.putObject(Integer.toString(id));
      for (Outcome outcome : OUTCOMES) {
        counter.put(outcome.label(), events(id, outcome));
      }
    }
    // As member names, types that hash alike would make the parser refuse the whole.
    ArrayNode types = json.putArray("unmatched");
    unmatched.forEach((type, events) -> types.addObject().put("type", type).put("events", events));
    return json.toString();
  }

  public static Activity fromJson(String text) {
    JsonNode json = Json.readStored("The job's activity", text, FORMAT);
    Activity activity = new Activity();
    json.path("counters")
        .forEachEntry(
            (id, counter) -> {
              for (Outcome outcome : OUTCOMES) {
                activity.add(Integer.parseInt(id), outcome, counter.path(outcome.label()).asLong());
              }
            });
    for (JsonNode type : json.path("unmatched")) {
      activity.addUnmatched(type.path("type").asText(), type.path("events").asLong());
    }
    return activity;
  }
}
