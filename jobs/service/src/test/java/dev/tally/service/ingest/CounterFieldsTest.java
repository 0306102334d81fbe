package dev.tally.service.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class CounterFieldsTest {
  @Test
  void aFieldIsANumberWhereverACounterReadsItAsOne() throws Exception {
    String counter =
        """
        {"name": "n", "template": "n:{city}", "eventType": "t", "aggregation": "sum", "valueField": "v",
         "filter": [{"field": "amount", "op": "gte", "value": "100"},
                    {"field": "zip", "op": "eq", "value": "007"}]}
        """;
    Catalog catalog =
        Catalog.of(List.of(Counter.of(1, CounterJson.read(Json.MAPPER.readTree(counter)))));
    assertThat(CounterFields.toJson(catalog).at("/counters/0/fields"))
        .hasToString("{\"city\":\"text\",\"amount\":\"number\",\"zip\":\"text\",\"v\":\"number\"}");
  }
}
