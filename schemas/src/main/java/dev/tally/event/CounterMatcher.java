package dev.tally.event;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.bucket.Increment;
import dev.tally.counter.Aggregation;
import dev.tally.counter.Condition;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.FieldValue;
import dev.tally.counter.Keys;
import dev.tally.event.FieldReader.Field;
import dev.tally.json.Decimals;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One counter, compiled against a {@link FieldReader}. It sees the event that was read last. */
final class CounterMatcher {
  private static final FieldValue ONE = new FieldValue(FieldValue.Kind.NUMBER, "1");

  private final Counter counter;
  private final Field[] filterFields;
  private final Condition.Check[] checks;
  private final Field[] keyFields;
  private final Function<String[], String> keyOf;
  private final @Nullable Field valueField;

  CounterMatcher(Counter counter, FieldReader reader) {
    CounterDefinition definition = counter.definition();
    this.counter = counter;
    filterFields =
        definition.filter().stream().map(c -> reader.field(c.field())).toArray(Field[]::new);
    checks = definition.filter().stream().map(Condition::compile).toArray(Condition.Check[]::new);
    keyFields = definition.template().fields().stream().map(reader::field).toArray(Field[]::new);
    keyOf = definition.template().filler();
    valueField = definition.valueField() == null ? null : reader.field(definition.valueField());
  }

  Counter counter() {
    return counter;
  }

  boolean passesFilter() {
    for (int i = 0; i < checks.length; i++) {
      if (!checks[i].holds(filterFields[i].value())) {
        return false;
      }
    }
    return true;
  }

  /** The increment of a typed event. */
  Increment increment(Instant time, long now) throws UnusableEvent {
    String[] parts = new String[keyFields.length];
    for (int i = 0; i < parts.length; i++) {
      FieldValue value = required(keyFields[i]);
      if (value.text().length() > Keys.MAX_CHARS) {
        throw refuse(RejectCode.TOO_LARGE, keyFields[i].path(), "is too long to be part of a key");
      }
      parts[i] = keyPart(keyFields[i].path(), value);
    }
    String key = keyOf.apply(parts);
    checkStorable(counter, key, time, now);
    return valueField == null
        ? new Increment(counter, key, time, BigDecimal.ONE, null)
        : observe(counter, key, time, valueField.path(), required(valueField));
  }

  /** The increment of an event that names its key. */
  static Increment direct(Counter counter, String key, Instant time, Field value, long now)
      throws UnusableEvent {
    checkStorable(counter, key, time, now);
    return observe(counter, key, time, value.path(), value.value() == null ? ONE : required(value));
  }

  static String keyPart(String path, FieldValue value) throws UnusableEvent {
    String part = value.keyPart();
    if (part != null) {
      return part;
    }
    throw switch (value.kind()) {
      case NUMBER -> refuse(RejectCode.TOO_LARGE, path, "has too many digits to be part of a key");
      case STRING -> refuse(RejectCode.BAD_FIELD, path, "is not valid Unicode");
      case BOOLEAN, STRUCTURE ->
          refuse(RejectCode.BAD_FIELD, path, "is an object or array, not a single value");
    };
  }

  private static Increment observe(
      Counter counter, String key, Instant time, String path, FieldValue value)
      throws UnusableEvent {
    if (counter.shape().aggregation() == Aggregation.DISTINCT) {
      return new Increment(counter, key, time, BigDecimal.ONE, keyPart(path, value));
    }
    BigDecimal number = value.number();
    BigDecimal bounded = number == null ? null : Decimals.within(number, Decimals.MAX_DIGITS);
    if (bounded == null) {
      String found =
          value.kind() == FieldValue.Kind.STRUCTURE ? "an object or array" : quote(value.text());
      throw refuse(
          RejectCode.BAD_FIELD,
          path,
          "is %s, not a finite number with up to %s digits on each side of the point"
              .formatted(found, Decimals.MAX_DIGITS));
    }
    return new Increment(counter, key, time, bounded, null);
  }

  private static void checkStorable(Counter counter, String key, Instant time, long now)
      throws UnusableEvent {
    if (Keys.isTooLong(key)) {
      throw new UnusableEvent(
          RejectCode.TOO_LARGE, "The key " + quote(key) + " is over " + Keys.MAX_BYTES + " bytes");
    }
    if (time.getEpochSecond() < counter.shape().retainedFrom(now)) {
      throw new UnusableEvent(
          RejectCode.EXPIRED,
          "The time %s is older than the counter's retention of %s days"
              .formatted(time, counter.shape().retentionDays()));
    }
  }

  private static FieldValue required(Field field) throws UnusableEvent {
    FieldValue value = field.value();
    if (value == null || value.isEmptyString()) {
      throw refuse(
          RejectCode.MISSING_FIELD, field.path(), value == null ? "is absent or null" : "is empty");
    }
    return value;
  }

  private static UnusableEvent refuse(RejectCode code, String path, String problem) {
    return new UnusableEvent(code, "The field " + quote(path) + " " + problem);
  }
}
