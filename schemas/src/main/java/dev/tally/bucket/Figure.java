package dev.tally.bucket;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A value as a query reports it.
 *
 * @param value null if there is no data and zero would mislead
 * @param estimated whether it may differ from the exact value
 */
public record Figure(@Nullable BigDecimal value, boolean estimated) {
  private static final SerializableString VALUE = new SerializedString("value");

  /** Adds {@code value}, and {@code estimated} if it is. */
  public ObjectNode addTo(ObjectNode json) {
    json.put("value", value);
    return estimated ? json.put("estimated", true) : json;
  }

  /** The same, as the next members of an object that is being written. */
  public void writeTo(JsonGenerator out) throws IOException {
    out.writeFieldName(VALUE);
    out.writeNumber(value);
    if (estimated) {
      out.writeBooleanField("estimated", true);
    }
  }
}
