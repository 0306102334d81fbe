package dev.tally.portal.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.model.Catalog;
import dev.tally.model.Counter;
import dev.tally.model.CounterJson;
import dev.tally.model.Json;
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
