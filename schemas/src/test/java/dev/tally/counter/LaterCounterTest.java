package dev.tally.counter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What this release makes of the counters that a later one may write, and the reverse. */
class LaterCounterTest {
  private static final String RIDES = "'name':'rides','template':'rides:{city}'";
  private static final Catalog BEFORE =
      Catalog.EMPTY.with(
          List.of(
              entry("{'format':1,'id':1,'definition':{" + RIDES + "}}"),
              entry("{'format':1,'id':2,'definition':{'name':'views','template':'views'}}")));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'format':1,'id':1,'definition':{" + RIDES + ",'aFieldToCome':1}}",
        "{'format':1,'id':1,'definition':{" + RIDES + ",'aggregation':'oneToCome'}}",
        "{'format':1,'id':1,'definition':{" + RIDES + ",'filter':[{'field':'a','op':'like'}]}}",
        "{'format':99,'id':1,'definition':{" + RIDES + "}}",
        "{'format':99,'id':1,'definition':{" + RIDES + "},'deleted':true}"
      })
  void oneThatIsNotUnderstoodIsNeitherInForceNorDeletedNorRewritten(String later) {
    Catalog catalog = BEFORE.with(List.of(entry(later)));

    assertThat(catalog.counters()).extracting(Counter::name).containsExactly("views");
    assertThat(catalog.byKey("rides:Oslo")).isNull();
    assertThat(catalog.isDeleted(1)).isFalse();
    assertThat(catalog.notUnderstood())
        .startsWith("The counter rides (id 1) needs a later release");
    assertThatThrownBy(catalog.entry(1).record()::toJson).hasMessage(catalog.notUnderstood());
  }

  @Test
  void deletingItInTheLaterReleaseClearsTheWay() {
    String later = "{'format':1,'id':1,'definition':{" + RIDES + ",'aFieldToCome':1}";
    Catalog catalog = BEFORE.with(List.of(entry(later + "}"), entry(later + ",'deleted':true}")));
    assertThat(catalog.notUnderstood()).isNull();
    assertThat(catalog.isDeleted(1)).isTrue();
  }

  @Test
  void aNewFieldIsStoredOnlyWhereItIsUsed() {
    ObjectNode today = CounterJson.stored(CounterJson.write(BEFORE.byId(1).definition()));
    ObjectNode grown = today.deepCopy().putNull("text").put("flag", false);
    grown.set("list", Json.MAPPER.createArrayNode());
    assertThat(CounterJson.stored(grown)).hasToString(today.toString());
    assertThat(CounterJson.stored(grown.put("flag", true)).has("flag")).isTrue();
  }

  private static Catalog.Entry entry(String json) {
    return new Catalog.Entry(CounterRecord.fromJson(json.replace('\'', '"')), 1);
  }
}
