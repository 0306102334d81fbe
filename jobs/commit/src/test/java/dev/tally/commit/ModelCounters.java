package dev.tally.commit;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.json.Json;
import dev.tally.store.InputPosition;
import java.util.List;

/**
 * The counters topic. Two counters are there from the start. The others are defined when their
 * events have long been flowing, and count those by backfill.
 */
final class ModelCounters {
  /** It asks for a backfill when it is defined, and always after. */
  static final int STEADY = 3;

  /** Its backfill is turned on and off. */
  static final int FICKLE = 4;

  private static final CounterDefinition PLAIN = definition(false);
  private static final CounterDefinition BACKFILLED = definition(true);

  private final Timeline time;
  private Catalog catalog = Catalog.EMPTY;

  ModelCounters(Timeline time) {
    this.time = time;
    write(1, false);
    write(2, false);
  }

  Catalog catalog() {
    return catalog;
  }

  void edit() {
    if (catalog.lastId() < STEADY) {
      write(STEADY, true);
    } else if (time.chance(70)) {
      write(FICKLE, time.chance(60));
    } else {
      write(1, false);
    }
  }

  /** Turns on a backfill that was left off, so that every event is due. */
  void askForAll() {
    Counter fickle = catalog.byId(FICKLE);
    if (fickle != null && !fickle.definition().backfill()) {
      write(FICKLE, true);
    }
  }

  /** Whether a user who sees this position may expect all of the counter's events before it. */
  boolean isWhole(int id, InputPosition stored) {
    Counter counter = catalog.byId(id);
    return id < STEADY
        || (counter != null
            && counter.definition().backfill()
            && stored.configVersion() >= catalog.entry(id).version()
            && !stored.backfills().containsKey(id));
  }

  private void write(int id, boolean backfill) {
    var record = new CounterRecord(id, backfill ? BACKFILLED : PLAIN, null, false, "", 0);
    catalog = catalog.with(List.of(new Catalog.Entry(record, catalog.version() + 1)));
  }

  private static CounterDefinition definition(boolean backfill) {
    var json = Json.MAPPER.createObjectNode().put("name", "n").put("template", "n");
    return CounterJson.read(json.put("backfill", backfill));
  }
}
