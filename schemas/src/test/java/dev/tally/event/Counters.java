package dev.tally.event;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import java.util.ArrayList;
import java.util.List;

/** Catalogs for tests, from definitions written with single quotes. */
final class Counters {
  private Counters() {}

  static Catalog of(String... definitions) {
    List<Counter> counters = new ArrayList<>();
    for (String definition : definitions) {
      try {
        counters.add(
            Counter.of(
                counters.size() + 1,
                CounterJson.read(Json.MAPPER.readTree(definition.replace('\'', '"')))));
      } catch (JsonProcessingException e) {
        throw new IllegalArgumentException(definition, e);
      }
    }
    return Catalog.of(counters);
  }
}
