package dev.tally.event;

import dev.tally.counter.Condition;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.FieldValue;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows the values that a counter would find in an event, before it uses them. Not thread-safe. */
public final class CounterInputs {
  /** A field keeps its verdict on a value that many elements share, so each has its own. */
  private record Test(CounterField field, Condition.Check check, boolean numeric) {}

  private final List<Test> tests = new ArrayList<>();
  private final FieldReader reader = new FieldReader();
  private final Map<String, CounterField> fields = new HashMap<>();

  /** For the present event's own values, on each of which thousands of elements may fall back. */
  private final Map<String, Boolean> areNumbers = new HashMap<>();

  private final CounterDefinition counter;
  private final @Nullable ElementCursor elements;

  public CounterInputs(CounterDefinition counter, Collection<String> names) {
    this.counter = counter;
    String each = counter.each();
    elements =
        each == null ? null : new ElementCursor(reader, each, counter.defaults().containsKey(each));
    names.forEach(name -> fields.put(name, new CounterField(name, counter, reader, elements)));
    for (Condition condition : counter.filter()) {
      tests.add(
          new Test(
              new CounterField(condition.field(), counter, reader, elements),
              condition.compile(),
              condition.comparesAs() == FieldValue.Kind.NUMBER));
    }
  }

  /**
   * Reads an event of the counter's type, and runs the visit once, or with {@code each} once for
   * each element.
   */
  public void visit(OpenedEvent event, Runnable visit) {
    areNumbers.clear();
    try {
      reader.read(event.json(), event.form());
      if (elements == null) {
        visit.run();
      } else if (elements.hasElements()) {
        elements.forEach(visit::run);
      }
    } catch (UnusableEvent | UncheckedIOException rejected) {
      // The decoder rejects this event, and says why.
    }
  }

  /** During a visit, the field's value or else its default. */
  public @Nullable FieldValue value(String field) {
    return Objects.requireNonNull(fields.get(field), field).value();
  }

  /** During a visit, whether {@link #value} is a number or spells one. */
  @SuppressWarnings("ReferenceEquality") // An element's own value may be equal to the event's.
  public boolean isNumber(String field) {
    FieldValue value = value(field);
    if (value == null) {
      return false;
    }
    return value == reader.field(field).value()
        ? areNumbers.computeIfAbsent(field, first -> value.number() != null)
        : value.number() != null;
  }

  /** During a visit, whether the filter's condition of this index holds. */
  public boolean holds(int condition) {
    Test test = tests.get(condition);
    try {
      return test.field.passes(test.check, test.numeric);
    } catch (UnusableEvent rejected) {
      return false;
    }
  }

  /** During a visit, whether the field's default stands in. */
  @SuppressWarnings("ReferenceEquality") // An event may well have a value equal to the default.
  public boolean isDefaulted(String field) {
    FieldValue value = value(field);
    return value != null && value == counter.defaults().get(field);
  }

  /** After {@link #visit}, what the event has in the field that {@code each} names. */
  public @Nullable FieldValue array() {
    return counter.each() == null ? null : reader.field(counter.each()).value();
  }
}
