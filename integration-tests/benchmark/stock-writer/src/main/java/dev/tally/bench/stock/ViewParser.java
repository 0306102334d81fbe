package dev.tally.bench.stock;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.jspecify.annotations.Nullable;

/** One streaming pass over an event, which keeps only the fields that the counters need. */
final class ViewParser extends AbstractDeserializationSchema<View> {
  private static final JsonFactory JSON = new JsonFactory();

  @Override
  public @Nullable View deserialize(byte[] json) throws IOException {
    View view = new View();
    boolean isView = false;
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        switch (name) {
          case "type" -> isView = parser.getText().equals("view");
          case "time" -> view.time = parser.getLongValue();
          case "source" -> view.source = parser.getText();
          case "id" -> view.id = parser.getText();
          default -> {
            if (value == JsonToken.START_OBJECT && name.equals("data")) {
              readData(parser, view);
            } else {
              parser.skipChildren();
            }
          }
        }
      }
    }
    JobTotals.EVENTS.increment();
    return isView ? view : null;
  }

  private static void readData(JsonParser parser, View view) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      switch (name) {
        case "user" -> view.user = parser.getLongValue();
        case "page" -> view.page = parser.getLongValue();
        case "city" -> view.city = parser.getLongValue();
        case "bytes" -> view.bytes = parser.getLongValue();
        default -> parser.skipChildren();
      }
    }
  }
}
