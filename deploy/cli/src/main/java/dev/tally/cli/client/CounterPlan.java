package dev.tally.cli.client;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.counter.FieldChanges;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The writes that make the service's counters match a file's, and what it would refuse. */
final class CounterPlan {
  /** {@code edit} is null for a new counter, and empty if an invalid row is only overwritten. */
  record PlannedWrite(CounterDefinition counter, @Nullable FieldChanges edit) {}

  private final Map<String, JsonNode> shown = new HashMap<>();
  private final Map<String, CounterDefinition> inForce = new LinkedHashMap<>();
  private final Set<String> named = new HashSet<>();
  private final List<PlannedWrite> writes = new ArrayList<>();
  private final List<CounterDefinition> unchanged = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  /** {@code existing} are the counters as the API lists them. */
  CounterPlan(List<JsonNode> wanted, Iterable<JsonNode> existing) {
    existing.forEach(this::know);
    for (int i = 0; i < wanted.size(); i++) {
      JsonNode name = wanted.get(i).path("name");
      String which = "counter " + (i + 1) + (name.isTextual() ? " " + quote(name.asText()) : "");
      try {
        String conflict = plan(CounterJson.read(wanted.get(i)));
        if (conflict != null) {
          problems.add(which + ": " + conflict);
        }
      } catch (InvalidInput e) {
        problems.add(which + ": " + e.getMessage());
      }
    }
  }

  /** What a file can set. Only a close moves {@code closedBefore}. */
  static ObjectNode writable(CounterDefinition counter) {
    return CounterJson.write(counter).without("closedBefore");
  }

  List<PlannedWrite> writes() {
    return writes;
  }

  /** The file's counters that are already as it says. */
  List<CounterDefinition> unchanged() {
    return unchanged;
  }

  List<String> problems() {
    return problems;
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (PlannedWrite write : writes) {
      CounterDefinition counter = write.counter;
      if (write.edit == null) {
        lines.add("+ " + counter.name() + "  " + Terminal.safe(counter.template().toString()));
      } else {
        lines.add("~ " + counter.name() + (write.edit.to().isEmpty() ? "  (is invalid now)" : ""));
        lines.addAll(Terminal.edits(write.edit.from(), write.edit.to()));
      }
    }
    long created = writes.stream().filter(write -> write.edit == null).count();
    lines.add(
        "%s to create, %s to edit, %s unchanged."
            .formatted(created, writes.size() - created, unchanged.size()));
    return lines;
  }

  ObjectNode toJson() {
    ObjectNode json = Json.object();
    ArrayNode changes = json.putArray("changes");
    for (PlannedWrite write : writes) {
      ObjectNode change = changes.addObject().put("counter", write.counter.name());
      change.set("from", write.edit == null ? null : write.edit.from());
      change.set("to", write.edit == null ? writable(write.counter) : write.edit.to());
    }
    return json.put("unchanged", unchanged.size());
  }

  private void know(JsonNode counter) {
    String name = counter.path("name").asText();
    shown.put(name, counter);
    try {
      if (!isInvalid(counter) || counter.hasNonNull("countingSince")) {
        inForce.put(name, CounterJson.read(counter));
      }
    } catch (InvalidInput onItsWayToBeingRefused) {
      // It holds its name, and no template.
    }
  }

  /** Gives the conflict that stands in the way, if any. */
  private @Nullable String plan(CounterDefinition counter) {
    if (!named.add(counter.name())) {
      return "name: is given twice";
    }
    CounterDefinition before = inForce.get(counter.name());
    if (before != null) {
      before.checkEdit(counter);
    } else {
      String conflict = counter.conflictWith(inForce.values().stream());
      if (conflict != null) {
        return conflict;
      }
      inForce.put(counter.name(), counter);
    }
    JsonNode now = shown.get(counter.name());
    if (now == null) {
      writes.add(new PlannedWrite(counter, null));
    } else if (!counter.equals(before) || isInvalid(now)) {
      JsonNode fields = before == null ? now : CounterJson.write(before);
      writes.add(new PlannedWrite(counter, FieldChanges.between(fields, writable(counter))));
    } else {
      unchanged.add(counter);
    }
    return null;
  }

  private static boolean isInvalid(JsonNode counter) {
    return counter.path("status").asText().equals("invalid");
  }
}
