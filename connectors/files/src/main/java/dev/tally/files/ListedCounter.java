package dev.tally.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Condition;
import dev.tally.counter.FieldPaths;
import dev.tally.counter.FieldValue;
import dev.tally.counter.FilterJson;
import dev.tally.counter.KeyTemplate;
import dev.tally.counter.Keys;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one counter does with an event's fields, as far as the service tells the sender. */
final class ListedCounter {
  /** Stands for whichever counter takes an event that names its key. */
  static final ListedCounter DIRECT =
      new ListedCounter(
          Json.read(
              "A counter",
              """
          {"template": "direct:{key}", "valueFields": ["value"]}"""));

  /** One thing that a counter counts: an event, or an element of its array. */
  record Item(ObjectNode event, @Nullable String each, JsonNode element) {

    /** The items of an event for a counter with this {@code each}. */
    static List<Item> of(ObjectNode event, @Nullable String each) {
      if (each == null) {
        return List.of(new Item(event, null, MissingNode.getInstance()));
      }
      JsonNode array = RowFields.counted(event, each);
      return array.isArray()
          ? array.valueStream().map(element -> new Item(event, each, element)).toList()
          : List.of(new Item(event, each, MissingNode.getInstance()));
    }

    /** In the element, or else in the event. */
    JsonNode value(String field) {
      if (each == null) {
        return RowFields.counted(event, field);
      }
      JsonNode own = RowFields.nested(element, field);
      if (own.isMissingNode() || own.isNull()) {
        if (field.equals(each)) {
          return element;
        }
        own =
            field.startsWith(each + ".")
                ? RowFields.nested(element, field.substring(each.length() + 1))
                : own;
      }
      return own.isMissingNode() || own.isNull() ? RowFields.counted(event, field) : own;
    }
  }

  private record FieldCheck(String field, Condition.Check check) {}

  private final @Nullable String name;
  private final @Nullable String eventType;
  private final @Nullable String each;
  private final @Nullable KeyTemplate template;
  private final List<String> valueFields;
  private final List<String> identifyingFields = new ArrayList<>();
  private final List<FieldCheck> filter = new ArrayList<>();
  private final List<String> unseenFields;
  private final JsonNode defaults;
  private final List<String> fields;

  /** Takes an entry of {@code GET /v1/events/fields}. */
  ListedCounter(JsonNode listed) {
    name = listed.path("name").textValue();
    String type = listed.path("eventType").textValue();
    eventType = type == null ? null : Keys.normalize(type);
    each = listed.hasNonNull("each") ? FieldPaths.plain(listed.get("each").asText()) : null;
    defaults = listed.path("defaults");
    fields = ofKind(listed, kind -> true);
    if (!listed.has("valueFields")) {
      // An older service says only which fields are numbers. Any other may be part of the key.
      template = null;
      valueFields = ofKind(listed, "number"::equals);
      unseenFields = ofKind(listed, kind -> !kind.equals("number"));
      identifyingFields.addAll(ofKind(listed, "text"::equals));
      return;
    }
    template = KeyTemplate.parse(listed.path("template").asText());
    valueFields = texts(listed.path("valueFields"));
    identifyingFields.addAll(template.fields());
    if (listed.hasNonNull("distinctField")) {
      identifyingFields.add(listed.get("distinctField").asText());
    }
    unseenFields = readFilter(listed) ? List.of() : texts(listed.path("filterFields"));
  }

  /** Null for {@link #DIRECT}. */
  @Nullable String name() {
    return name;
  }

  @Nullable String each() {
    return each;
  }

  /** All that it reads. */
  List<String> fields() {
    return fields;
  }

  /** The numbers that it adds up or compares. */
  List<String> valueFields() {
    return valueFields;
  }

  /** Those whose text tells one key, or one distinct value, from another. */
  List<String> identifyingFields() {
    return identifyingFields;
  }

  /** Whether {@link #takes} and {@link #key} may leave out what keeps two items apart. */
  boolean hasUnseenRules() {
    return !unseenFields.isEmpty();
  }

  /** False if the item is of another type, or its filter is known and turns the item away. */
  boolean takes(Item item) {
    return mayTake(item, field -> true);
  }

  /** The same, by the conditions on some fields alone. */
  boolean mayTake(Item item, Predicate<String> judged) {
    String type = text(item.event().path("type"));
    if (type.isEmpty() ? name != null : !type.equals(eventType)) {
      return false;
    }
    return filter.stream()
        .filter(one -> judged.test(one.field))
        .allMatch(one -> one.check.holds(fieldValue(withDefault(item, one.field))));
  }

  /** The item's key, or null if it lacks a part. It is empty if the service does not tell. */
  @Nullable String key(Item item) {
    List<String> parts = new ArrayList<>();
    for (KeyTemplate.Part part :
        template == null ? List.<KeyTemplate.Part>of() : template.parts()) {
      parts.add(part.isField() ? text(withDefault(item, part.text())) : part.text());
    }
    if (parts.contains("")) {
      return null;
    }
    return name == null
        ? Keys.canonical(parts.get(1))
        : parts.stream().map(Keys::escape).collect(Collectors.joining(":"));
  }

  /** The same for two items that the rules which are not seen must treat alike. */
  String unseenValues(Item item) {
    return unseenFields.stream()
        .filter(field -> !valueFields.contains(field))
        .map(field -> Keys.escape(text(item.value(field))))
        .collect(Collectors.joining(":"));
  }

  /** False if the service shows this sender no filter, or one of a later release. */
  private boolean readFilter(JsonNode listed) {
    try {
      FilterJson.read(listed.path("filter"))
          .forEach(one -> filter.add(new FieldCheck(one.field(), one.compile())));
      return listed.has("filter");
    } catch (InvalidInput notUnderstood) {
      return false;
    }
  }

  private JsonNode withDefault(Item item, String field) {
    JsonNode value = item.value(field);
    return RowFields.isAbsent(value) && defaults.has(field) ? defaults.get(field) : value;
  }

  private static @Nullable FieldValue fieldValue(JsonNode value) {
    return value.isArray()
        ? new FieldValue(
            FieldValue.Kind.STRUCTURE,
            "",
            test -> value.valueStream().map(FieldValue::of).filter(Objects::nonNull).anyMatch(test))
        : FieldValue.of(value);
  }

  private static String text(JsonNode node) {
    FieldValue value = FieldValue.of(node);
    return value == null ? "" : Objects.toString(value.keyPart(), "");
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static List<String> ofKind(JsonNode listed, Predicate<String> kind) {
    return listed
        .path("fields")
        .propertyStream()
        .filter(field -> kind.test(field.getValue().asText()))
        .map(field -> FieldPaths.plain(field.getKey()))
        .toList();
  }
}
