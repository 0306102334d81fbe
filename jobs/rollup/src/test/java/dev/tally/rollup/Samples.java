package dev.tally.rollup;

import dev.tally.bucket.Increment;
import dev.tally.commit.Partial;
import dev.tally.commit.Posting;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.json.Json;
import dev.tally.rollup.serde.CodecType;
import dev.tally.store.InputPosition;
import dev.tally.store.SourcePartition;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeutils.TypeSerializer;

/** Small inputs for the operators' tests. */
public final class Samples {
  public static final SourcePartition PARTITION = new SourcePartition("tally.events", "id", 0);
  public static final Instant TIME = Instant.parse("2025-01-01T10:00:00Z");

  private Samples() {}

  /**
   * It sums {@code fare} of the events of type {@code ride}, under the key {@code c<id>:<city>}.
   */
  public static Counter counter(int id, boolean backfill) {
    var json =
        Json.MAPPER.createObjectNode().put("name", "c" + id).put("template", "c" + id + ":{city}");
    json.put("eventType", "ride").put("aggregation", "sum").put("valueField", "fare");
    return Counter.of(id, CounterJson.read(json.put("backfill", backfill)));
  }

  public static Catalog catalog(long version, Counter... counters) {
    List<Catalog.Entry> entries = new ArrayList<>();
    for (Counter counter : counters) {
      var record = new CounterRecord(counter.id(), counter.definition(), null, false, "", 0);
      entries.add(new Catalog.Entry(record, version));
    }
    return Catalog.EMPTY.with(entries);
  }

  public static Posting posting(int counterId, String key, long value) {
    return new Posting(
        new Increment(counter(counterId, false), key, TIME, BigDecimal.valueOf(value), null),
        TIME.getEpochSecond(),
        0);
  }

  public static Partial partial(int counterId, String key, long value) {
    return Partial.of(posting(counterId, key, value));
  }

  public static InputPosition position(long configVersion, long offset) {
    return new InputPosition(Map.of(PARTITION, offset), configVersion, 0, 1, Map.of());
  }

  public static <T> TypeSerializer<T> serializer(Class<T> type) {
    return CodecType.chained(type).createSerializer(new SerializerConfigImpl());
  }
}
