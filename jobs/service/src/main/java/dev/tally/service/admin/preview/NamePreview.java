package dev.tally.service.admin.preview;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.CounterDefinition;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Warns of names in a draft that the sample lacks, and says which it has. */
final class NamePreview {
  private final CounterDefinition draft;
  private final List<EventSample.Item> events;

  /** Those that the draft can read. */
  private final Set<String> names = new LinkedHashSet<>();

  private final Set<String> arrays = new LinkedHashSet<>();

  /** The array of each field that only another {@code each} would reach. */
  private final Map<String, String> inElementsOf = new LinkedHashMap<>();

  /** {@code events} are those of the draft's type, of which there must be one. */
  NamePreview(CounterDefinition draft, List<EventSample.Item> events) {
    this.draft = draft;
    this.events = events;
    for (JsonNode field : EventTypes.fieldsOf(events)) {
      String name = field.get("name").asText();
      names.add(name);
      if (field.get("kind").asText().equals("array")) {
        arrays.add(name);
      }
      for (JsonNode inner : field.path("fields")) {
        String own = inner.get("name").asText();
        if (name.equals(draft.each())) {
          names.add(own);
        } else {
          inElementsOf.putIfAbsent(own, name);
          inElementsOf.putIfAbsent(name + "." + own, name);
        }
      }
    }
  }

  /** For a type that no event of the sample has. */
  static void warnOfType(ObjectNode preview, String type, EventSample sample) {
    Set<String> types =
        sample.items().stream()
            .map(EventSample.Item::type)
            .filter(Objects::nonNull)
            .collect(Collectors.toCollection(TreeSet::new));
    types.removeIf(other -> other.length() > EventTypes.MAX_CHARS);
    if (types.isEmpty() || types.contains(type)) {
      return;
    }
    String nearest = Spellings.nearestName(type, types);
    String message =
        "No sampled event has the type %s.".formatted(quote(type))
            + (nearest == null ? " The sample has " + SampleWarning.listed(types) + "." : "");
    new SampleWarning(preview, "unknown_event_type", message).suggesting(type, nearest);
  }

  /** {@code uses} are the parts of the draft that name the field. */
  void warnOfField(ObjectNode preview, String field, Set<String> uses) {
    String array = inElementsOf.get(field);
    boolean isEach = field.equals(draft.each());
    String nearest = array != null ? null : Spellings.nearestName(field, isEach ? arrays : names);
    String advice = "";
    if (array != null) {
      advice = " The elements of %s have it: count each of those.".formatted(quote(array));
    } else if (nearest == null && !names.isEmpty()) {
      advice = " The sample has " + SampleWarning.listed(names) + ".";
    }
    String message =
        "No sampled event of this type has a value for %s, which is named in %s.%s"
            .formatted(quote(field), String.join(" and ", uses), advice);
    new SampleWarning(preview, "unknown_field", message)
        .about(field)
        .suggesting(field, nearest)
        .showing(events.get(events.size() - 1));
  }
}
