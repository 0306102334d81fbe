package dev.tally.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * How far a position has carried out the requests to close and to erase.
 *
 * @param closings by counter id, the last closing before whose cut every record is taken
 * @param erasureId the last erasure that every reader knows. In an owner's progress, its keys have
 *     also left the store
 */
public record Settlement(Map<Integer, Long> closings, long erasureId) {
  public static final Settlement NONE = new Settlement(Map.of(), 0);

  /** What both have reached. */
  public Settlement floor(Settlement other) {
    Map<Integer, Long> reached = new HashMap<>(closings);
    reached.keySet().retainAll(other.closings.keySet());
    reached.replaceAll((id, closing) -> Math.min(closing, other.closings.getOrDefault(id, 0L)));
    return new Settlement(reached, Math.min(erasureId, other.erasureId));
  }

  /** The later word. An erasure that is carried out stays so, whatever the topic has lost. */
  Settlement then(Settlement next) {
    return new Settlement(next.closings, Math.max(erasureId, next.erasureId));
  }

  void addTo(ObjectNode json) {
    new TreeMap<>(closings)
        .forEach((id, closing) -> json.withObjectProperty("closings").put(id.toString(), closing));
    if (erasureId != 0) {
      json.put("erasureId", erasureId);
    }
  }

  static Settlement in(JsonNode json) {
    Map<Integer, Long> closings = new HashMap<>();
    json.path("closings")
        .forEachEntry((id, last) -> closings.put(Integer.valueOf(id), last.asLong()));
    return new Settlement(closings, json.path("erasureId").asLong());
  }
}
