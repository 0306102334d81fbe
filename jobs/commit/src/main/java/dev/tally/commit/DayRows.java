package dev.tally.commit;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Bucket;
import dev.tally.bucket.Grain;
import dev.tally.store.Day;
import dev.tally.store.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the store holds for one {@link Day}: its daily row, and every finer row from the hour {@code
 * knownFrom} on. A bucket of that stretch that is not here is known to be absent.
 */
record DayRows(long knownFrom, List<Row> rows) {
  private static final int ROW_BYTES = 60;
  private static final Grain[] GRAINS = Grain.values();

  /** The rows that a batch's partials for this day must leave in the store. */
  List<Row> fold(List<Partial> partials, long epoch) {
    Map<Bucket, Row> stored = new HashMap<>();
    for (Row row : rows) {
      if (row.epoch() > epoch) {
        throw new Superseded("A row", row.epoch(), epoch);
      }
      stored.put(row.bucket(), row);
    }
    Map<Bucket, Row> folded = new HashMap<>();
    for (Partial partial : partials) {
      for (Grain grain : GRAINS) {
        Bucket bucket = Bucket.containing(grain, partial.cell().quarter());
        Row before = stored.get(bucket);
        if (before != null && before.epoch() == epoch) {
          // It has this batch, but perhaps on one replica only, so it is written again as it is.
          folded.put(bucket, before);
          continue;
        }
        Row after = folded.get(bucket);
        if (after == null) {
          Aggregate total = new Aggregate(partial.cell().counter().aggregation());
          after = new Row(bucket, before == null ? total : total.merge(before.total()), epoch);
          folded.put(bucket, after);
        }
        after.total().merge(partial.aggregate());
      }
    }
    return List.copyOf(folded.values());
  }

  /** These rows after a write, without the hours that live events are unlikely to touch again. */
  DayRows after(List<Row> written, long earliestQuarter) {
    long from = Math.max(knownFrom, Grain.HOUR.floor(earliestQuarter) - Grain.HOUR.seconds());
    List<Row> kept = new ArrayList<>(written);
    for (Row row : rows) {
      if (row.bucket().start() >= from && !hasBucket(written, row.bucket())) {
        kept.add(row);
      }
    }
    return new DayRows(from, List.copyOf(kept));
  }

  int weight() {
    int weight = 0;
    for (Row row : rows) {
      weight += ROW_BYTES + row.total().weight();
    }
    return weight;
  }

  private static boolean hasBucket(List<Row> rows, Bucket bucket) {
    for (Row row : rows) {
      if (row.bucket().start() == bucket.start() && row.bucket().grain() == bucket.grain()) {
        return true;
      }
    }
    return false;
  }
}
