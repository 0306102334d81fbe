package dev.tally.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * How far the input has been taken.
 *
 * @param offsets each partition's first offset not yet taken
 * @param configVersion the catalog version applied, or {@link #UNKNOWN_VERSION}
 * @param completeThrough all that Kafka acknowledged before this Unix second is taken; 0 if unknown
 * @param lastCounterId the highest counter id met
 * @param backfills the backfills under way, by counter id
 */
public record InputPosition(
    Map<SourcePartition, Long> offsets,
    long configVersion,
    long completeThrough,
    int lastCounterId,
    Map<Integer, Backfill> backfills) {

  public static final long UNKNOWN_VERSION = -1;
  public static final InputPosition START =
      new InputPosition(Map.of(), UNKNOWN_VERSION, 0, 0, Map.of());

  /** Among the backfills, for those that readers with an older catalog have not begun. */
  public static final int NOT_BEGUN_ID = 0;

  private static final int FORMAT = 1;

  /** A backfill's size, in Kafka offsets. */
  public record Backfill(long remaining, long total) {
    public Backfill plus(Backfill other) {
      return new Backfill(remaining + other.remaining, total + other.total);
    }
  }

  /**
   * This position after each decoder has reported its share. Until all of them know their counters
   * and partitions, only the offsets move.
   */
  public InputPosition advance(Collection<InputPosition> shares) {
    InputPosition moved = shares.stream().reduce(this, InputPosition::covering);
    var versions = shares.stream().mapToLong(InputPosition::configVersion).summaryStatistics();
    boolean known = !shares.isEmpty() && versions.getMin() != UNKNOWN_VERSION;
    Map<Integer, Backfill> underWay = new HashMap<>(known ? Map.of() : backfills);
    // One reader hears of a new counter and backfills its own partitions, and the state is lost
    // before the next reader hears. A recovery ends that backfill for good, and must say so.
    if (versions.getMax() > Math.max(versions.getMin(), configVersion)) {
      underWay.put(NOT_BEGUN_ID, new Backfill(0, 0));
    }
    if (!known) {
      return new InputPosition(
          moved.offsets, configVersion, completeThrough, moved.lastCounterId, underWay);
    }
    long through = Long.MAX_VALUE;
    for (InputPosition share : shares) {
      through = Math.min(through, share.completeThrough);
      share.backfills.forEach((id, backfill) -> underWay.merge(id, backfill, Backfill::plus));
    }
    through = Math.max(through, completeThrough);
    return new InputPosition(
        moved.offsets, versions.getMin(), through, moved.lastCounterId, underWay);
  }

  /** Whether this position has every offset and counter that the other has. */
  public boolean covers(InputPosition other) {
    return lastCounterId >= other.lastCounterId
        && other.offsets.entrySet().stream()
            .allMatch(taken -> offsets.getOrDefault(taken.getKey(), -1L) >= taken.getValue());
  }

  /** This position, moved on just enough to {@link #covers cover} the other. */
  public InputPosition covering(InputPosition other) {
    Map<SourcePartition, Long> furthest = new HashMap<>(offsets);
    other.offsets.forEach((partition, offset) -> furthest.merge(partition, offset, Math::max));
    int lastId = Math.max(lastCounterId, other.lastCounterId);
    return new InputPosition(furthest, configVersion, completeThrough, lastId, backfills);
  }

  /** What both positions have reached. */
  public InputPosition floor(InputPosition other) {
    Map<SourcePartition, Long> reached = new HashMap<>(offsets);
    reached.keySet().retainAll(other.offsets.keySet());
    reached.replaceAll((at, offset) -> Math.min(offset, other.offsets.getOrDefault(at, offset)));
    Map<Integer, Backfill> underWay = new HashMap<>(backfills);
    other.backfills.forEach(
        (id, backfill) ->
            underWay.merge(id, backfill, (a, b) -> a.remaining > b.remaining ? a : b));
    return new InputPosition(
        reached,
        Math.min(configVersion, other.configVersion),
        Math.min(completeThrough, other.completeThrough),
        Math.min(lastCounterId, other.lastCounterId),
        underWay);
  }

  /** At least the number of records in these partitions that are not yet taken. */
  public long lag(Map<SourcePartition, OffsetRange> held) {
    long lag = backfills.values().stream().mapToLong(Backfill::remaining).sum();
    for (Map.Entry<SourcePartition, OffsetRange> partition : held.entrySet()) {
      OffsetRange range = partition.getValue();
      lag += Math.max(0, range.end() - offsets.getOrDefault(partition.getKey(), range.start()));
    }
    return lag;
  }

  public String toJson() {
    ObjectNode json = Json.object().put("format", FORMAT);
    ArrayNode taken = json.putArray("offsets");
    for (SourcePartition at : new TreeSet<>(offsets.keySet())) {
      ObjectNode entry = taken.addObject().put("topic", at.topic()).put("topicId", at.topicId());
      entry.put("partition", at.index()).put("offset", offsets.get(at));
    }
    json.put("configVersion", configVersion)
        .put("completeThrough", completeThrough)
        .put("lastCounterId", lastCounterId);
    ArrayNode underWay = json.putArray("backfills");
    for (Map.Entry<Integer, Backfill> size : new TreeMap<>(backfills).entrySet()) {
      ObjectNode entry = underWay.addObject().put("counterId", size.getKey());
      entry.put("remaining", size.getValue().remaining).put("total", size.getValue().total);
    }
    return json.toString();
  }

  public static InputPosition fromJson(String text) {
    JsonNode json = Json.readStored("A stored position", text, FORMAT);
    Map<SourcePartition, Long> offsets = new HashMap<>();
    for (JsonNode at : json.path("offsets")) {
      offsets.put(
          new SourcePartition(
              at.path("topic").asText(), at.path("topicId").asText(), at.path("partition").asInt()),
          at.path("offset").asLong());
    }
    Map<Integer, Backfill> backfills = new HashMap<>();
    for (JsonNode size : json.path("backfills")) {
      backfills.put(
          size.path("counterId").asInt(),
          new Backfill(size.path("remaining").asLong(), size.path("total").asLong()));
    }
    return new InputPosition(
        offsets,
        json.path("configVersion").asLong(),
        json.path("completeThrough").asLong(),
        json.path("lastCounterId").asInt(),
        backfills);
  }
}
