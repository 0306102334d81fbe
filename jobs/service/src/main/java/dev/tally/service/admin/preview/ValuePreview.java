package dev.tally.service.admin.preview;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Aggregation;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.FieldValue;
import dev.tally.event.CounterInputs;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Warns of what a draft would measure or group by, in what passes its filter. */
final class ValuePreview {
  private static final class NumberField {
    @Nullable FieldValue unfit;
    EventSample.@Nullable Item unfitIn;
    int unfitCount;

    void addUnfit(FieldValue value, EventSample.Item item) {
      unfit = value;
      unfitIn = item;
      unfitCount++;
    }
  }

  private final CounterDefinition draft;
  private final Map<String, NumberField> numbers = new LinkedHashMap<>();

  /** The fields whose different texts count apart. */
  private final Map<String, SampledField> texts = new LinkedHashMap<>();

  ValuePreview(CounterDefinition draft) {
    this.draft = draft;
    draft.numberFields().forEach(field -> numbers.put(field, new NumberField()));
    draft.template().fields().forEach(field -> texts.put(field, new SampledField()));
    if (draft.aggregation() == Aggregation.DISTINCT && draft.valueField() != null) {
      texts.put(draft.valueField(), new SampledField());
    }
  }

  /** Called during a visit of the inputs. */
  void take(CounterInputs inputs, EventSample.Item item) {
    numbers.forEach(
        (field, seen) -> {
          FieldValue value = inputs.value(field);
          if (value != null && !value.isEmptyString() && !inputs.isNumber(field)) {
            seen.addUnfit(value, item);
          }
        });
    texts.forEach(
        (field, seen) -> {
          FieldValue value = inputs.value(field);
          if (value != null && value.elements() == null) {
            seen.add(value);
          }
        });
  }

  /** {@code unit} is what was taken: events or elements. */
  void warn(ObjectNode preview, String unit) {
    numbers.forEach((field, seen) -> warnOfText(preview, field, seen, unit));
    texts.forEach((field, seen) -> warnOfSpellings(preview, field, seen));
  }

  private void warnOfText(ObjectNode preview, String field, NumberField seen, String unit) {
    FieldValue unfit = seen.unfit;
    if (unfit == null) {
      return;
    }
    String message =
        "%s is no number in %s of the sampled %s, such as %s. An event with such a value is rejected, and adds nothing."
            .formatted(
                quote(field),
                seen.unfitCount,
                unit,
                unfit.kind() == FieldValue.Kind.STRUCTURE
                    ? "an object or an array"
                    : quote(unfit.text()));
    if (draft.aggregation() == Aggregation.LATEST) {
      message += " The latest value must be a number too.";
    }
    new SampleWarning(preview, "not_a_number", message).about(field).showing(seen.unfitIn);
  }

  private void warnOfSpellings(ObjectNode preview, String field, SampledField seen) {
    Map<String, String> firstSpellings = new HashMap<>();
    for (FieldValue value : seen.values()) {
      String part = value.keyPart();
      String first =
          part == null ? null : firstSpellings.putIfAbsent(Spellings.caseless(part), part);
      if (part != null && first != null && !first.equals(part)) {
        String message =
            "%s is both %s and %s in the sample, which count as different %s."
                .formatted(
                    quote(field),
                    quote(first),
                    quote(part),
                    draft.template().fields().contains(field) ? "keys" : "values");
        new SampleWarning(preview, "mixed_spelling", message).about(field);
        return;
      }
    }
  }
}
