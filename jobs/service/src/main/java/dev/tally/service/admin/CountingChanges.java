package dev.tally.service.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import dev.tally.mysql.CounterChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The moments at which a counter began to take other events, and those between which it took none.
 * Its totals do not show them, so the portal must. It is given the history newest first.
 */
final class CountingChanges {
  /** Of the fields that can be edited, those that decide what an event adds. */
  private static final List<String> DECIDING = List.of("eventType", "filter", "defaults");

  private static final int MOST_PAUSES = 10;

  private final CounterDefinition inForce;
  private final ObjectNode json = Json.object();
  private final ArrayNode pauses = json.putArray("pauses");

  /** The valid version that followed the one to come, and when it was written. */
  private @Nullable ObjectNode later;

  private long laterSecond;
  private @Nullable Long resumedSecond;

  CountingChanges(CounterDefinition inForce) {
    this.inForce = inForce;
    if (inForce.closings().furthest() > 0) {
      json.put("furthestClosing", inForce.closings().furthest());
    }
  }

  void addOlder(CounterChange change) {
    ObjectNode version = ifValid(change.after());
    if (version == null) {
      return;
    }
    if (later != null) {
      compare(version, later);
    }
    later = version;
    laterSecond = change.time().getEpochSecond();
  }

  /**
   * Ends the history. {@code edit} is the latest of its kind, and {@code from} has what it
   * replaced.
   */
  ObjectNode toJson() {
    // It was created paused. Its backfill reaches only up to that moment.
    addPauseIfResumed();
    return json;
  }

  private void compare(ObjectNode earlier, ObjectNode next) {
    ObjectNode from = Json.object();
    DECIDING.stream()
        .filter(field -> !earlier.path(field).equals(next.path(field)))
        .forEach(field -> from.set(field, earlier.get(field)));
    if (!from.isEmpty() && json.has("edit")) {
      json.withObjectProperty("edit").put("more", true);
    } else if (!from.isEmpty()) {
      json.putObject("edit").put("time", laterSecond).set("from", from);
    }
    boolean was = earlier.path("paused").asBoolean();
    boolean is = next.path("paused").asBoolean();
    if (was && !is) {
      resumedSecond = laterSecond;
    } else if (is && !was) {
      addPauseIfResumed();
    }
    if (!earlier.path("name").equals(next.path("name"))) {
      json.put("renamed", true);
    }
  }

  private void addPauseIfResumed() {
    if (resumedSecond == null) {
      return;
    }
    if (pauses.size() < MOST_PAUSES) {
      pauses.addObject().put("fromTime", laterSecond).put("toTime", resumedSecond);
    } else {
      json.put("morePauses", true);
    }
    resumedSecond = null;
  }

  /** The history also has rows that the job refused, and so never counted by. */
  private @Nullable ObjectNode ifValid(@Nullable JsonNode row) {
    if (row == null) {
      return null;
    }
    try {
      CounterDefinition version = CounterJson.read(row);
      inForce.checkEdit(version);
      return CounterJson.write(version);
    } catch (InvalidInput refused) {
      return null;
    }
  }
}
