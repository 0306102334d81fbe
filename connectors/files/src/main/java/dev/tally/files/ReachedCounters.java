package dev.tally.files;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.counter.KeyTemplate;
import dev.tally.counter.Keys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The counters that some files' events can reach, as {@code GET /v1/events/fields} lists them. */
public final class ReachedCounters {
  /** {@code eventType} is in NFC. */
  record Listed(String name, @Nullable String eventType, KeyTemplate template) {}

  private final CountedFields fields = new CountedFields();
  private final List<String> notes = new ArrayList<>();
  private final Map<String, List<Listed>> byFirstPart = new HashMap<>();
  private boolean someAreClosed;

  private ReachedCounters() {}

  /**
   * Picks from the list.
   *
   * @param type that of every event, if they have one
   * @param only the name of the one counter that they are for. It must be listed
   */
  public static ReachedCounters of(JsonNode list, @Nullable String type, @Nullable String only)
      throws WrongOption {
    ReachedCounters reached = new ReachedCounters();
    boolean found = only == null;
    for (JsonNode listed : list.path("counters")) {
      String name = listed.path("name").asText();
      found |= name.equals(only);
      String eventType =
          listed.hasNonNull("eventType") ? Keys.normalize(listed.get("eventType").asText()) : null;
      // An older service lists no templates.
      if (listed.hasNonNull("template")) {
        reached.addKeys(
            new Listed(name, eventType, KeyTemplate.parse(listed.get("template").asText())));
      }
      if ((type == null || Keys.normalize(type).equals(eventType))
          && (only == null || only.equals(name))) {
        reached.add(listed);
        if (listed.path("paused").asBoolean() && (type != null || only != null)) {
          reached.notes.add("The counter " + name + " is paused, and will skip these events.");
        }
      }
    }
    if (!found) {
      throw new WrongOption(
          SendOption.COUNTER, "There is no counter " + quote(String.valueOf(only)) + ".");
    }
    return reached;
  }

  public CountedFields fields() {
    return fields;
  }

  /** In sentences for the user. */
  public List<String> notes() {
    return notes;
  }

  /** Whether the job may reject an event for its time. */
  public boolean someAreClosed() {
    return someAreClosed;
  }

  /** The counter that takes a direct key. */
  @Nullable Listed ofKey(String key) {
    List<String> parts = Keys.split(key);
    return byFirstPart.getOrDefault(parts.get(0), List.of()).stream()
        .filter(counter -> counter.template.matches(parts))
        .findFirst()
        .orElse(null);
  }

  private void addKeys(Listed counter) {
    byFirstPart
        .computeIfAbsent(counter.template.parts().get(0).text(), first -> new ArrayList<>())
        .add(counter);
  }

  private void add(JsonNode listed) {
    fields.add(listed);
    someAreClosed |= listed.hasNonNull("closedBefore");
  }
}
