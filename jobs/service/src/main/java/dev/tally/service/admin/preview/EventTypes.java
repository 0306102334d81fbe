package dev.tally.service.admin.preview;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.FieldValue;
import dev.tally.counter.Keys;
import dev.tally.event.ElementFields;
import dev.tally.event.EventFields;
import dev.tally.json.Json;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The event types in a sample, and their fields under the names that a counter would use. */
final class EventTypes {
  private static final int MAX_TYPES = 100;
  private static final int MAX_DISTINCT = 100;
  private static final int EXAMPLES = 5;

  /** Of one type, those whose elements are looked into. */
  private static final int MAX_ARRAYS = 10;

  /** Of those arrays together. */
  private static final int MAX_ELEMENT_FIELDS = 200;

  /** No counter can name a longer type, and a longer value is no help as an example. */
  static final int MAX_CHARS = 255;

  private static final class SeenField {
    /** With the single values among its arrays' elements. */
    final Set<String> values = new LinkedHashSet<>();

    final Map<String, SeenField> inElements = new LinkedHashMap<>();
    int events;
    boolean arrays = true;
    boolean numbers = true;
    boolean booleans = true;

    void add(FieldValue value) {
      events++;
      if (value.elements() != null) {
        addElements(value.elements());
        return;
      }
      arrays = false;
      numbers = numbers && value.number() != null;
      booleans &= value.kind() == FieldValue.Kind.BOOLEAN;
      keep(value);
    }

    private void addElements(FieldValue.Elements elements) {
      try {
        var unused = elements.anyMatch(element -> !keep(element));
      } catch (UncheckedIOException badText) {
        // A counter that reads this array rejects the event. The elements before the fault will do.
      }
    }

    /** False once there is no room. */
    private boolean keep(FieldValue value) {
      if (values.size() < MAX_DISTINCT && !value.isEmptyString()) {
        values.add(value.text());
      }
      return values.size() < MAX_DISTINCT;
    }

    void describe(ObjectNode json) {
      json.put("kind", arrays ? "array" : numbers ? "number" : booleans ? "boolean" : "string")
          .put("events", events)
          .put("distinct", values.size());
      ArrayNode examples = json.putArray("examples");
      values.stream()
          .filter(text -> text.length() <= MAX_CHARS)
          .limit(EXAMPLES)
          .forEach(examples::add);
      if (!inElements.isEmpty()) {
        json.set("fields", described(inElements));
      }
    }
  }

  private EventTypes() {}

  static ObjectNode of(EventSample sample) {
    return of(sample, null);
  }

  /** The {@code first} type leads the list, however rare it is. */
  static ObjectNode of(EventSample sample, @Nullable String first) {
    String leading = first == null ? null : Keys.normalize(first);
    Map<String, List<EventSample.Item>> byType = new TreeMap<>();
    for (EventSample.Item item : sample.items()) {
      if (item.type() != null && item.type().length() <= MAX_CHARS) {
        byType.computeIfAbsent(item.type(), type -> new ArrayList<>()).add(item);
      }
    }
    ObjectNode json = Json.object().put("sampled", sample.items().size());
    ArrayNode types = json.putArray("eventTypes");
    byType.values().stream()
        .sorted(
            Comparator.comparingInt(
                items ->
                    Objects.equals(items.get(0).type(), leading)
                        ? Integer.MIN_VALUE
                        : -items.size()))
        .limit(MAX_TYPES)
        .forEach(items -> describe(items, types.addObject()));
    return json;
  }

  private static void describe(List<EventSample.Item> items, ObjectNode json) {
    EventSample.Item newest = items.get(items.size() - 1);
    json.put("type", newest.type()).put("events", items.size()).put("example", newest.text());
    json.set("fields", fieldsOf(items));
  }

  /** An array of objects has {@code fields} of its own. */
  static ArrayNode fieldsOf(List<EventSample.Item> items) {
    EventFields reader = new EventFields(name -> true);
    Map<String, SeenField> fields = new LinkedHashMap<>();
    Map<String, ElementFields> arrays = new HashMap<>();
    Set<String> inElements = new HashSet<>();
    for (EventSample.Item item : items) {
      reader
          .read(item.event(), item.source())
          .forEach(
              (name, value) -> {
                SeenField field = add(fields, name, value);
                if (value.elements() != null
                    && (arrays.containsKey(name) || arrays.size() < MAX_ARRAYS)) {
                  arrays
                      .computeIfAbsent(
                          name,
                          first ->
                              new ElementFields(inner -> admit(inElements, name + "." + inner)))
                      .read(value, (inner, own) -> add(field.inElements, inner, own));
                }
              });
    }
    return described(fields);
  }

  private static boolean admit(Set<String> admitted, String path) {
    if (admitted.size() < MAX_ELEMENT_FIELDS) {
      admitted.add(path);
    }
    return admitted.contains(path);
  }

  private static SeenField add(Map<String, SeenField> fields, String name, FieldValue value) {
    SeenField field = fields.computeIfAbsent(name, first -> new SeenField());
    field.add(value);
    return field;
  }

  private static ArrayNode described(Map<String, SeenField> fields) {
    ArrayNode described = Json.MAPPER.createArrayNode();
    fields.forEach((name, field) -> field.describe(described.addObject().put("name", name)));
    return described;
  }
}
