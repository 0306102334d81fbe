package dev.tally.service.admin.preview;

import static dev.tally.json.InvalidInput.quote;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.FieldValue;
import dev.tally.event.CounterInputs;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Holds every field that a draft names against what the sample's events have in it. */
final class FieldPreview {
  /** A sample can hold millions of elements, and a draft can name hundreds of fields. */
  private static final long MAX_LOOKS = 4_000_000;

  private final CounterDefinition draft;

  /** For each field, the parts of the draft that name it. */
  private final Map<String, Set<String>> uses;

  private final Map<String, SampledField> sampled = new LinkedHashMap<>();
  private final Map<String, Integer> defaulted = new LinkedHashMap<>();
  private final List<EventSample.Item> events = new ArrayList<>();
  private final List<ConditionPreview> conditions;
  private final CounterInputs inputs;
  private final ValuePreview values;

  /** Of events, or with {@code each} of elements. */
  private int tested;

  /** The events that came after the looks were used up. */
  private int untested;

  private int passed;
  private boolean hasArray;
  private EventSample.@Nullable Item withoutArray;

  FieldPreview(CounterDefinition draft) {
    this.draft = draft;
    uses = usesIn(draft);
    uses.keySet().forEach(field -> sampled.put(field, new SampledField()));
    draft.defaults().keySet().forEach(field -> defaulted.put(field, 0));
    conditions = draft.filter().stream().map(ConditionPreview::new).toList();
    inputs = new CounterInputs(draft, uses.keySet());
    values = new ValuePreview(draft);
  }

  private static Map<String, Set<String>> usesIn(CounterDefinition draft) {
    Map<String, Set<String>> uses = new LinkedHashMap<>();
    BiConsumer<String, String> add =
        (field, use) -> uses.computeIfAbsent(field, first -> new LinkedHashSet<>()).add(use);
    draft.filter().forEach(condition -> add.accept(condition.field(), "the filter"));
    draft.template().fields().forEach(field -> add.accept(field, "the key template"));
    draft.numberFields().forEach(field -> add.accept(field, "the value"));
    if (draft.valueField() != null) {
      add.accept(draft.valueField(), "the value");
    }
    draft.defaults().keySet().forEach(field -> add.accept(field, "the defaults"));
    return uses;
  }

  /** For an event of the draft's type. */
  void take(EventSample.Item item) {
    if ((long) tested * (uses.size() + conditions.size()) >= MAX_LOOKS) {
      untested++;
      return;
    }
    events.add(item);
    sampled.values().forEach(SampledField::nextEvent);
    inputs.visit(item.event(), () -> look(item));
    FieldValue array = inputs.array();
    if (array != null && array.elements() != null) {
      hasArray = true;
    } else if (array != null && !array.isEmptyString()) {
      withoutArray = item;
    }
  }

  private void look(EventSample.Item item) {
    tested++;
    sampled.forEach(
        (field, seen) -> {
          FieldValue value = inputs.value(field);
          if (value != null && !value.isEmptyString() && !inputs.isDefaulted(field)) {
            seen.add(value);
          }
        });
    defaulted.replaceAll((field, count) -> count + (inputs.isDefaulted(field) ? 1 : 0));
    boolean passes = true;
    for (int i = 0; i < conditions.size(); i++) {
      ConditionPreview condition = conditions.get(i);
      boolean holds = inputs.holds(i);
      condition.take(inputs, holds, item);
      passes &= holds;
    }
    if (passes) {
      passed++;
      values.take(inputs, item);
    }
  }

  /** {@code explained} are fields that another warning accounts for. */
  void addTo(ObjectNode preview, Set<String> explained) {
    addEffects(preview);
    if (events.isEmpty()) {
      return;
    }
    String each = draft.each();
    if (each != null && !hasArray) {
      // With no elements to look in, all else that could be said follows from this.
      warnOfArray(preview, each);
      return;
    }
    if (tested == 0) {
      return;
    }
    // What the tested events lack, the others may have.
    boolean sawAll = untested == 0;
    if (sawAll) {
      warnOfAbsentFields(preview, explained);
    }
    String unit = each == null ? "events" : "elements";
    for (ConditionPreview condition : conditions) {
      if (!explained.contains(condition.field())) {
        condition.warnOfOrder(preview, unit);
        if (sawAll) {
          condition.warnOfValues(preview, valuesOf(condition), events.get(events.size() - 1));
        }
      }
    }
    if (sawAll && passed == 0) {
      warnOfEmptyFilter(preview, unit);
    }
    values.warn(preview, unit);
  }

  private void addEffects(ObjectNode preview) {
    preview.put("tested", tested);
    if (untested > 0) {
      preview.put("untested", untested);
    }
    ArrayNode held = preview.putArray("held");
    conditions.forEach(condition -> held.add(condition.held()));
    defaulted.forEach(preview.putObject("defaulted")::put);
  }

  private void warnOfArray(ObjectNode preview, String each) {
    if (withoutArray == null) {
      new NamePreview(draft, events).warnOfField(preview, each, Set.of("the array to count"));
    } else {
      String message =
          "%s is an array in no sampled event, so it has no elements to count."
              .formatted(quote(each));
      new SampleWarning(preview, "not_an_array", message).about(each).showing(withoutArray);
    }
  }

  private void warnOfAbsentFields(ObjectNode preview, Set<String> explained) {
    NamePreview names = null;
    for (Map.Entry<String, Set<String>> named : uses.entrySet()) {
      String field = named.getKey();
      boolean isForDirectKeys =
          field.equals(CounterDefinition.DIRECT_VALUE)
              && named.getValue().equals(Set.of("the defaults"));
      if (!requireNonNull(sampled.get(field)).wasSeen()
          && !explained.contains(field)
          && !field.equals(draft.each())
          && !isForDirectKeys) {
        names = names == null ? new NamePreview(draft, events) : names;
        names.warnOfField(preview, field, named.getValue());
      }
    }
  }

  private void warnOfEmptyFilter(ObjectNode preview, String unit) {
    String cause =
        conditions.stream()
            .filter(condition -> condition.held() == 0)
            .findFirst()
            .map(this::neverHolds)
            .orElse("Each condition holds for some, but never all at once.");
    String message = "The filter turns away all of the sampled %s. %s".formatted(unit, cause);
    new SampleWarning(preview, "all_filtered", message);
  }

  private String neverHolds(ConditionPreview condition) {
    SampledField seen = valuesOf(condition);
    return "Its condition on %s never holds.".formatted(quote(condition.field()))
        + (seen.values().isEmpty()
            ? ""
            : " That field has " + SampleWarning.listed(seen.texts()) + ".");
  }

  /** With the default, if it stood in: a filter may well look for that. */
  private SampledField valuesOf(ConditionPreview condition) {
    SampledField seen = requireNonNull(sampled.get(condition.field()));
    FieldValue fallback = draft.defaults().get(condition.field());
    if (fallback != null && defaulted.getOrDefault(condition.field(), 0) > 0) {
      seen.add(fallback);
    }
    return seen;
  }
}
