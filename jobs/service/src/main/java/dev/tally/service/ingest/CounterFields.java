package dev.tally.service.ingest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Aggregation;
import dev.tally.counter.Catalog;
import dev.tally.counter.Condition;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.json.Json;
import dev.tally.service.http.Problem;
import java.util.LinkedHashMap;
import java.util.Map;

/** The fields that counters read, which is all that a producer may know of them. */
final class CounterFields {

  private CounterFields() {}

  static ObjectNode toJson(Catalog catalog) {
    // A list without it would have `tally send` leave that counter's columns as they are spelled.
    if (catalog.notUnderstood() != null) {
      throw new Problem(Problem.Code.UNAVAILABLE, catalog.notUnderstood());
    }
    ObjectNode json = Json.object();
    ArrayNode counters = json.putArray("counters");
    for (Counter counter : catalog.counters()) {
      ObjectNode fields =
          counters
              .addObject()
              .put("name", counter.name())
              .put("eventType", counter.definition().eventType())
              .put("paused", counter.definition().paused())
              .putObject("fields");
      kinds(counter.definition()).forEach(fields::put);
    }
    return json;
  }

  private static Map<String, String> kinds(CounterDefinition counter) {
    Map<String, String> kinds = new LinkedHashMap<>();
    counter.template().fields().forEach(field -> kinds.put(field, "text"));
    for (Condition condition : counter.filter()) {
      kinds.merge(
          condition.field(), kind(condition), (known, more) -> known.equals("text") ? more : known);
    }
    if (counter.valueField() != null && counter.aggregation() == Aggregation.DISTINCT) {
      kinds.putIfAbsent(counter.valueField(), "text");
    } else if (counter.valueField() != null) {
      kinds.put(counter.valueField(), "number");
    }
    return kinds;
  }

  private static String kind(Condition condition) {
    return switch (condition.comparesAs()) {
      case NUMBER -> "number";
      case BOOLEAN -> "boolean";
      case STRING, STRUCTURE -> "text";
    };
  }
}
