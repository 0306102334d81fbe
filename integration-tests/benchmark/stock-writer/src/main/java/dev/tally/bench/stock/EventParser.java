package dev.tally.bench.stock;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tally.bench.contender.EventShape;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;

/** One streaming pass over an event, which keeps only the fields that the counters need. */
final class EventParser extends AbstractDeserializationSchema<ParsedEvent> {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int USUAL_TIME_LENGTH = "2025-06-10T12:00:00.000Z".length();

  private final EventShape shape;
  private final String[] keyFields;

  EventParser(EventShape shape) {
    this.shape = shape;
    keyFields = shape.rules.stream().map(EventShape.Rule::field).toArray(String[]::new);
  }

  @Override
  public ParsedEvent deserialize(byte[] json) throws IOException {
    ParsedEvent event = new ParsedEvent();
    try (JsonParser parser = JSON.createParser(json)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        JsonToken value = parser.nextToken();
        switch (name) {
          case "type" -> event.isCounted = parser.getText().equals(shape.type);
          case "time" -> event.timeMillis = millis(parser);
          case "source" -> event.source = parser.getText();
          case "id" -> event.id = parser.getText();
          default -> {
            if (value == JsonToken.START_OBJECT && name.equals("data")) {
              readData(parser, event);
            } else {
              parser.skipChildren();
            }
          }
        }
      }
    }
    JobTotals.EVENTS.increment();
    return event;
  }

  private void readData(JsonParser parser, ParsedEvent event) throws IOException {
    event.keyValues = new String[keyFields.length];
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      if (name.equals(shape.amountField)) {
        event.cents = parser.getDecimalValue().movePointRight(2).longValueExact();
      }
      for (int rule = 0; rule < keyFields.length; rule++) {
        if (name.equals(keyFields[rule])) {
          event.keyValues[rule] = parser.getText();
        }
      }
      parser.skipChildren();
    }
  }

  /** {@link Instant#parse} would cost as much as the rest of the event, so it is the fallback. */
  private static long millis(JsonParser parser) throws IOException {
    char[] text = parser.getTextCharacters();
    int at = parser.getTextOffset();
    if (parser.getTextLength() != USUAL_TIME_LENGTH || text[at + USUAL_TIME_LENGTH - 1] != 'Z') {
      return Instant.parse(parser.getText()).toEpochMilli();
    }
    long days =
        LocalDate.of(digits(text, at, 4), digits(text, at + 5, 2), digits(text, at + 8, 2))
            .toEpochDay();
    long minutes = (days * 24 + digits(text, at + 11, 2)) * 60 + digits(text, at + 14, 2);
    return (minutes * 60 + digits(text, at + 17, 2)) * 1000 + digits(text, at + 20, 3);
  }

  private static int digits(char[] text, int from, int count) {
    int number = 0;
    for (int i = from; i < from + count; i++) {
      number = number * 10 + text[i] - '0';
    }
    return number;
  }
}
