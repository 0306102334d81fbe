package dev.tally.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tally.counter.FieldValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Finds the fields of an array's objects, as {@link EventFields} does an event's. */
public final class ElementFields {
  private static final int MAX_ELEMENTS = 20;

  /** In {@code data}, a member such as {@code id} is a field like any other, as in an element. */
  private static final byte[] OPENING = "{\"data\":".getBytes(UTF_8);

  private final EventFields fields;

  public ElementFields(Predicate<String> wanted) {
    fields = new EventFields(wanted);
  }

  /** Gives each field of the first 20 elements, by the name that a counter with each would use. */
  public void read(FieldValue value, BiConsumer<String, FieldValue> found) {
    if (!(value.elements() instanceof EventArray array)) {
      return;
    }
    try (JsonParser parser = array.parser()) {
      for (int i = 0; i < MAX_ELEMENTS && parser.nextToken() != JsonToken.END_ARRAY; i++) {
        boolean isObject = parser.hasToken(JsonToken.START_OBJECT);
        int from = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren();
        if (isObject) {
          int last = (int) parser.currentTokenLocation().getByteOffset();
          ByteArrayOutputStream event = new ByteArrayOutputStream();
          event.writeBytes(OPENING);
          event.write(array.json(), array.start() + from, last + 1 - from);
          event.write('}');
          fields
              .read(new OpenedEvent(event.toByteArray(), OpenedEvent.Form.PLAIN), null)
              .forEach(found);
        }
      }
    } catch (IOException badText) {
      // A counter that reads this array rejects the event. The elements before the fault will do.
    }
  }
}
