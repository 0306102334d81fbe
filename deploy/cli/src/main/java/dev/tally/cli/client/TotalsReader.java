package dev.tally.cli.client;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;

/** Reads an answer of {@code /v1/totals} in parts. It throws if the answer is cut short. */
final class TotalsReader {
  private static final ObjectReader PARTS =
      Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final JsonParser parser;
  private final ObjectNode head = Json.object();
  private boolean ended;

  /** Reads up to the first row. */
  TotalsReader(Reader body) throws IOException {
    parser = PARTS.createParser(body);
    parser.nextToken();
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("rows")) {
        return;
      }
      head.set(name, PARTS.readTree(parser));
    }
    throw new IOException("The answer has no rows.");
  }

  /** The members that come before {@code rows}, which is the last. */
  JsonNode head() {
    return head;
  }

  /** Up to so many more rows, and none at the end. */
  List<JsonNode> rows(int most) throws IOException {
    List<JsonNode> rows = new ArrayList<>();
    while (!ended && rows.size() < most) {
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        rows.add(PARTS.readTree(parser));
      } else {
        skipRows();
      }
    }
    return rows;
  }

  /** Reads on to the end of the body. */
  void skipRows() throws IOException {
    while (parser.nextToken() != null) {
      parser.skipChildren();
    }
    ended = true;
  }
}
