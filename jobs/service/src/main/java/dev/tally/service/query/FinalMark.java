package dev.tally.service.query;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.service.http.Reply;
import java.io.IOException;

/** How an answer says that its range is final. Any other answer says nothing. */
final class FinalMark {
  private FinalMark() {}

  static void addTo(ObjectNode json, boolean isFinal) {
    if (isFinal) {
      json.put("final", true);
    }
  }

  static void writeTo(JsonGenerator out, boolean isFinal) throws IOException {
    if (isFinal) {
      out.writeBooleanField("final", true);
    }
  }

  static Reply on(Reply csv, boolean isFinal) {
    return isFinal ? csv.withHeader("Tally-Final", "true") : csv;
  }
}
