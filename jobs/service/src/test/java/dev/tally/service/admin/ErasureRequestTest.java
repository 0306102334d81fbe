package dev.tally.service.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.counter.KeyPattern;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import dev.tally.service.http.Problem;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single quotes stand for double ones. */
class ErasureRequestTest {
  private Catalog catalog =
      Catalog.EMPTY.with(
          List.of(
              entry(counter(1, "use", "old:{customer}").keptUntil(9)),
              entry(counter(2, "use", "use:{customer}:{plan}")),
              entry(counter(3, "left", "left:{day}:{customer}").keptUntil(9)),
              entry(counter(4, "gone", "gone:{customer}:{room}").purged()),
              entry(counter(5, "rain", "rain:{city}"))));

  @Test
  void itReachesEveryCounterWithTotalsThatHasTheFields() {
    assertThat(patterns("{'dimensions': {'customer': 'a:b'}}"))
        .containsExactly("old:a%3Ab", "use:a%3Ab:", "left::a%3Ab");
    assertThat(patterns("{'dimensions': {'customer': 7.0, 'plan': true}}"))
        .containsExactly("use:7:true");
    assertThat(patterns("{'dimensions': {'city': 'Malmo\\u0308'}}"))
        .containsExactly("rain:Malm\u00f6");
  }

  @Test
  void aNameIsOfTheCounterInForceOrElseOfTheKeptOne() {
    String body = "{'dimensions': {'customer': '007'}, 'counter': '%s'}";
    assertThat(patterns(body.formatted("use"))).containsExactly("use:007:");
    assertThat(patterns(body.formatted("left"))).containsExactly("left::007");
    assertThatThrownBy(() -> patterns(body.formatted("gone"))).hasMessageContaining("no counter");

    catalog = catalog.with(List.of(entry(counter(2, "use", "use:{customer}:{plan}").keptUntil(9))));
    assertThatThrownBy(() -> patterns(body.formatted("use")))
        .hasMessageContaining("2 deleted counters");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {}                                                          | at least one field
      {'dimensions': {}}                                          | at least one field
      {'dimensions': {'customer': ''}}                            | "customer" is empty
      {'dimensions': {'customer': null}}                          | must be a string, a number or a boolean
      {'dimensions': {'customer': ['acme']}}                      | must be a string, a number or a boolean
      {'dimensions': {'customer': 'acme\\ud800'}}                | is not valid Unicode
      {'dimensions': {'customer': 1e9999}}                        | more digits than a key can hold
      {'dimensions': {'customer': 'LONG'}}                        | over 1024 bytes
      {'dimensions': {'room': 'acme'}}                            | no counter's template has the field "room"
      {'dimensions': {'city': 'acme', 'plan': 1}}                 | together: city, plan
      {'dimensions': {'city': 'acme'}, 'counter': 'use'}          | which has no field "city"
      {'dimensions': {'customer': 'acme'}, 'counter': ''}         | counter: is empty
      {'dimensions': {'customer': 'acme'}, 'dryRun': 'true'}      | dryRun: must be true or false
      {'dimensions': {'customer': 'acme'}, 'dry_run': true}       | has no field "dry_run"
      """)
  void aRefusalNamesItsCause(String body, String cause) {
    assertThatThrownBy(() -> patterns(body.replace("LONG", "acme:".repeat(150))))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aLaterReleasesCounterPutsEveryErasureOff() {
    catalog = catalog.with(List.of(entry(CounterRecord.fromJson("{\"format\": 99, \"id\": 6}"))));

    assertThatThrownBy(() -> patterns("{'dimensions': {'customer': 'acme'}}"))
        .isInstanceOfSatisfying(
            Problem.class, problem -> assertThat(problem.isTemporary()).isTrue());
  }

  private List<String> patterns(String body) {
    ErasureRequest request =
        ErasureRequest.read(Json.read("The body", body.replace('\'', '"')), catalog);
    return request.patterns(catalog).values().stream().map(KeyPattern::text).toList();
  }

  private static CounterRecord counter(int id, String name, String template) {
    var definition = CounterJson.read(Json.object().put("name", name).put("template", template));
    return new CounterRecord(id, definition, null, false, "", 1);
  }

  private static Catalog.Entry entry(CounterRecord record) {
    return new Catalog.Entry(record, record.id());
  }
}
