package dev.tally.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterRecord;
import dev.tally.counter.Erasure;
import dev.tally.counter.StoredErasure;
import dev.tally.kafka.CatalogWriter.Kind;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records of the counters topic, gathered to enter a catalog together. Counters and erasures share
 * the config version, so a catalog with only one of the two would claim what it lacks.
 *
 * <p>Only the config job writes to the topic. A stray record from anyone else must not stop
 * counting.
 */
final class CatalogChanges {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogChanges.class);

  private final List<Catalog.Entry> counters = new ArrayList<>();

  /** By key, and not yet parsed: a later release's erasure does no harm once it is forgotten. */
  private final Map<ByteBuffer, ConsumerRecord<byte[], byte[]>> erasures = new HashMap<>();

  private long firstOffset = Long.MAX_VALUE;

  void add(ConsumerRecord<byte[], byte[]> record) {
    Kind kind = Kind.of(record);
    if (kind == Kind.COUNTER && record.value() != null) {
      addCounter(record);
    } else if (kind == Kind.ERASURE && record.value() != null && record.key() != null) {
      erasures.put(ByteBuffer.wrap(record.key()), record);
      firstOffset = Math.min(firstOffset, record.offset());
    } else if (kind != Kind.QUESTION && kind != Kind.ANSWER) {
      ignore(record);
    }
  }

  boolean isEmpty() {
    return counters.isEmpty() && erasures.isEmpty();
  }

  /**
   * The catalog after these records, which are then let go.
   *
   * @throws IllegalStateException if the topic went back, or holds a later release's erasure. A
   *     reader that passed over it would store the keys again, and report them as erased
   */
  Catalog drainInto(Catalog catalog) {
    if (firstOffset < catalog.version()) {
      throw new IllegalStateException("it was created again, or lost records.");
    }
    List<Catalog.ErasureEntry> read = new ArrayList<>();
    for (ConsumerRecord<byte[], byte[]> record : erasures.values()) {
      Erasure erasure = StoredErasure.read(new String(record.value(), UTF_8));
      if (erasure == null) {
        ignore(record);
      } else {
        read.add(new Catalog.ErasureEntry(erasure, record.offset() + 1));
      }
    }
    read.sort(Comparator.comparingLong(Catalog.ErasureEntry::version));
    Catalog changed = catalog.with(counters).withErasures(read);
    counters.clear();
    erasures.clear();
    firstOffset = Long.MAX_VALUE;
    return changed;
  }

  private void addCounter(ConsumerRecord<byte[], byte[]> record) {
    try {
      CounterRecord counter = CounterRecord.fromJson(new String(record.value(), UTF_8));
      counters.add(new Catalog.Entry(counter, record.offset() + 1));
      firstOffset = Math.min(firstOffset, record.offset());
    } catch (IllegalStateException notJson) {
      LOG.warn("Ignoring {}: {}", ConsumedRecords.origin(record), notJson.getMessage());
    }
  }

  private static void ignore(ConsumerRecord<byte[], byte[]> record) {
    LOG.warn("Ignoring {}, which Tally did not write", ConsumedRecords.origin(record));
  }
}
