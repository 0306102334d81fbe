package dev.tally.service.admin.preview;

import dev.tally.counter.FieldValue;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** The different values that a sample has in one field, as far as there is room. */
final class SampledField {
  private static final int MAX_VALUES = 1_000;
  private static final int MAX_CHARS = 255;

  private final Set<FieldValue> values = new LinkedHashSet<>();

  /** Of the present event. Thousands of its elements may fall back on one array. */
  private final Set<FieldValue.Elements> arrays = new HashSet<>();

  private boolean seen;
  private boolean complete = true;

  void nextEvent() {
    arrays.clear();
  }

  /** An array gives its single values. */
  void add(FieldValue value) {
    seen = true;
    if (value.elements() == null) {
      keep(value);
    } else if (arrays.add(value.elements())) {
      addAll(value.elements());
    }
  }

  private void addAll(FieldValue.Elements elements) {
    try {
      var unused = elements.anyMatch(element -> !keep(element));
    } catch (UncheckedIOException badText) {
      complete = false;
    }
  }

  /** False once there is no room. */
  private boolean keep(FieldValue value) {
    if (value.text().length() > MAX_CHARS) {
      complete = false;
    } else if (values.size() == MAX_VALUES && !values.contains(value)) {
      complete = false;
      return false;
    } else if (!value.text().isEmpty()) {
      values.add(value);
    }
    return true;
  }

  boolean wasSeen() {
    return seen;
  }

  /** Whether a value that it lacks is not in the sample. */
  boolean isComplete() {
    return complete;
  }

  Collection<FieldValue> values() {
    return values;
  }

  Collection<String> texts() {
    return values.stream().map(FieldValue::text).distinct().toList();
  }
}
