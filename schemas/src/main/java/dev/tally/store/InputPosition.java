package dev.tally.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Closing;
import dev.tally.counter.Counter;
import dev.tally.counter.Erasure;
import dev.tally.counter.InputCut;
import dev.tally.json.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * How far the input has been taken.
 *
 * @param offsets each partition's first offset not yet taken
 * @param configVersion the catalog version applied, or {@link #UNKNOWN_VERSION}
 * @param completeThrough all that Kafka acknowledged before this Unix second is taken; 0 if unknown
 * @param lastCounterId the highest counter id met
 * @param backfills the backfills under way, by counter id
 * @param landmarks those of the offsets, where there are any
 * @param warnings why some input is not being taken
 * @param settled the closings and erasures that it has carried out
 */
public record InputPosition(
    Map<SourcePartition, Long> offsets,
    long configVersion,
    long completeThrough,
    int lastCounterId,
    Map<Integer, Backfill> backfills,
    Map<SourcePartition, Landmarks> landmarks,
    List<Warning> warnings,
    Settlement settled) {
  public static final long UNKNOWN_VERSION = -1;
  public static final InputPosition START =
      new InputPosition(Map.of(), UNKNOWN_VERSION, 0, 0, Map.of());

  /** Among the backfills, for those that readers with an older catalog have not begun. */
  public static final int NOT_BEGUN_ID = 0;

  private static final int FORMAT = 1;

  public InputPosition(
      Map<SourcePartition, Long> offsets,
      long configVersion,
      long completeThrough,
      int lastCounterId,
      Map<Integer, Backfill> backfills) {
    this(
        offsets,
        configVersion,
        completeThrough,
        lastCounterId,
        backfills,
        Map.of(),
        List.of(),
        Settlement.NONE);
  }

  public InputPosition with(Settlement other) {
    return new InputPosition(
        offsets,
        configVersion,
        completeThrough,
        lastCounterId,
        backfills,
        landmarks,
        warnings,
        other);
  }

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
          moved.offsets,
          configVersion,
          completeThrough,
          moved.lastCounterId,
          underWay,
          moved.landmarks,
          warnings,
          settled);
    }
    // It may fall: a source that is added brings old records.
    long through = Long.MAX_VALUE;
    for (InputPosition share : shares) {
      through = Math.min(through, share.completeThrough);
      share.backfills.forEach((id, backfill) -> underWay.merge(id, backfill, Backfill::plus));
    }
    return new InputPosition(
        moved.offsets,
        versions.getMin(),
        through,
        moved.lastCounterId,
        underWay,
        moved.landmarks,
        warningsOf(shares),
        settled.then(
            shares.stream().map(InputPosition::settled).reduce(Settlement::floor).orElseThrow()));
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
    return new InputPosition(
        furthest,
        configVersion,
        completeThrough,
        lastId,
        backfills,
        landmarksAt(furthest, other),
        warnings,
        settled);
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
        underWay,
        landmarksAt(reached, other),
        warningsOf(List.of(this, other)),
        settled.floor(other.settled));
  }

  /** Whether some counter has yet to read records that lie behind the offsets. */
  public boolean isReplaying() {
    return backfills.values().stream().anyMatch(backfill -> backfill.remaining > 0);
  }

  /** Whether a source's partition is set aside, until a recovery accepts its loss. */
  public boolean hasLostASource() {
    return warnings.stream().anyMatch(warning -> warning.code().equals(Warning.SOURCE_LOST));
  }

  /**
   * For the job's stored position: the Unix second before which the counter's totals are final, or
   * 0. The totals must be read after the position.
   */
  public long finalBefore(Counter counter) {
    long reached = settled.closings().getOrDefault(counter.id(), 0L);
    List<Closing> closings = counter.definition().closings().all();
    long before = Long.MAX_VALUE;
    for (int i = closings.size() - 1; i >= 0; i--) {
      // April is final, and is reopened and closed again while the job is down. The position still
      // has the first closing, which now vouches only for what was never reopened.
      Closing closing = closings.get(i);
      before = Math.min(before, closing.before());
      // No reader speaks for a source that the job has not begun, so the cut is checked here too.
      if (closing.id() <= reached && hasPassed(closing.cut())) {
        return before;
      }
    }
    return 0;
  }

  /** For the job's stored position: whether the erasure is done. */
  public boolean hasErased(Erasure erasure) {
    return settled.erasureId() >= erasure.id() && hasPassed(erasure.cut());
  }

  /** Whether every record below the cut is taken, or was given up with its topic. */
  private boolean hasPassed(InputCut cut) {
    for (InputCut.Topic topic : cut.topics()) {
      for (int index = 0; index < topic.ends().size(); index++) {
        SourcePartition partition = new SourcePartition(topic.name(), topic.id(), index);
        if (Objects.requireNonNullElse(offsetOf(partition), 0L) < topic.ends().get(index)
            && (hasLostASource() || offsets.keySet().stream().noneMatch(partition::replaces))) {
          return false;
        }
      }
    }
    return true;
  }

  public Landmarks landmarksOf(SourcePartition partition) {
    return landmarks.getOrDefault(partition, Landmarks.NONE);
  }

  /** The first offset not yet taken of a partition as Kafka names it, or null if it is new. */
  public @Nullable Long offsetOf(SourcePartition partition) {
    return offsets.get(partition.knownAs(offsets.keySet()));
  }

  /** A leader epoch is true only of its own offset, so each comes from the side that has that. */
  private Map<SourcePartition, Landmarks> landmarksAt(
      Map<SourcePartition, Long> chosen, InputPosition other) {
    Map<SourcePartition, Landmarks> found = new HashMap<>();
    for (InputPosition side : List.of(this, other)) {
      side.landmarks.forEach(
          (at, marks) -> {
            if (Objects.equals(chosen.get(at), side.offsets.get(at))) {
              found.put(at, marks);
            }
          });
    }
    return found;
  }

  private static List<Warning> warningsOf(Collection<InputPosition> positions) {
    return positions.stream().flatMap(p -> p.warnings.stream()).distinct().toList();
  }

  /** At least the number of records in these partitions that are not yet taken. */
  public long lag(Map<SourcePartition, OffsetRange> held) {
    long lag = backfills.values().stream().mapToLong(Backfill::remaining).sum();
    for (Map.Entry<SourcePartition, OffsetRange> partition : held.entrySet()) {
      OffsetRange range = partition.getValue();
      Long next = offsetOf(partition.getKey());
      lag += Math.max(0, range.end() - (next == null ? range.start() : next));
    }
    return lag;
  }

  public String toJson() {
    ObjectNode json = Json.object().put("format", FORMAT);
    ArrayNode taken = json.putArray("offsets");
    for (SourcePartition at : new TreeSet<>(offsets.keySet())) {
      ObjectNode entry = taken.addObject().put("topic", at.topic()).put("topicId", at.topicId());
      entry.put("partition", at.index()).put("offset", offsets.get(at));
      Landmarks marks = landmarks.get(at);
      if (marks != null) {
        entry.put("firstOffset", marks.firstOffset()).put("leaderEpoch", marks.leaderEpoch());
      }
    }
    json.put("configVersion", configVersion)
        .put("completeThrough", completeThrough)
        .put("lastCounterId", lastCounterId);
    ArrayNode underWay = json.putArray("backfills");
    for (Map.Entry<Integer, Backfill> size : new TreeMap<>(backfills).entrySet()) {
      ObjectNode entry = underWay.addObject().put("counterId", size.getKey());
      entry.put("remaining", size.getValue().remaining).put("total", size.getValue().total);
    }
    for (Warning warning : warnings) {
      json.withArray("warnings")
          .addObject()
          .put("code", warning.code())
          .put("message", warning.message());
    }
    settled.addTo(json);
    return json.toString();
  }

  public static InputPosition fromJson(String text) {
    JsonNode json = Json.readStored("A stored position", text, FORMAT);
    Map<SourcePartition, Long> offsets = new HashMap<>();
    Map<SourcePartition, Landmarks> landmarks = new HashMap<>();
    for (JsonNode at : json.path("offsets")) {
      var partition =
          new SourcePartition(
              at.path("topic").asText(), at.path("topicId").asText(), at.path("partition").asInt());
      offsets.put(partition, at.path("offset").asLong());
      if (at.has("leaderEpoch")) {
        landmarks.put(
            partition,
            new Landmarks(at.path("firstOffset").asLong(), at.path("leaderEpoch").asInt()));
      }
    }
    List<Warning> warnings = new ArrayList<>();
    for (JsonNode warning : json.path("warnings")) {
      warnings.add(new Warning(warning.path("code").asText(), warning.path("message").asText()));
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
        backfills,
        landmarks,
        warnings,
        Settlement.in(json));
  }
}
