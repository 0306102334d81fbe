package dev.tally.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.json.Json;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows with one id, in the files of one command. JSON is written with ' for its quotes. */
class SharedIdsTest {
  private static final String COUNTERS =
      """
      {"counters": [
        {"name": "cpu", "template": "use:cpu:{k}", "eventType": "t", "fields": {"k": "text", "v": "number"}},
        {"name": "disk", "template": "use:disk:{k}", "eventType": "t", "fields": {}},
        {"name": "hits", "template": "hits:{k}", "fields": {}}]}""";

  private String type = "t";
  private String idField = "ref";
  private boolean amend;
  private boolean skipBroken;
  private boolean firstWins;
  private CheckedFiles checked;

  @Test
  void theRefusalNamesTheIdTheLinesTheDifferenceAndTheWaysOn() {
    assertThatThrownBy(() -> sent("ref,k,v\nA-17,a,1\nB,a,1\nB,a,1\nA-17,a,2\nB,b,1\n"))
        .isInstanceOf(BadFile.class)
        .hasMessage(
            """
            f1: The rows on line 2 and line 5 share the id "A-17" and differ, so only the first would count.
              "v" is "1", and then "2".
            In all, 2 rows differ from an earlier one with their id.
            If each row should count, name columns that are unique together, as in --id-field ref,OTHER. \
            To count only the first row of each id, give --first-wins.""");
  }

  @Test
  void filesOfAnyFormatAreComparedWithEachOther() {
    assertThatThrownBy(
            () ->
                sent(
                    "ref,v\n1,1\n",
                    "[]",
                    "ref,v\n,5\n7,1\n",
                    "\n{'ref': 7.0, 'v': 1, 'tags': [{'a': 2}]}"))
        .hasMessageContainingAll(
            "line 3 of f3 and line 2 of f4", "id \"7\"", "\"tags[0].a\" is absent, and then \"2\"");
  }

  @Test
  void eventsOnOneLineAreToldApartAndManyDifferencesAreCut() {
    assertThatThrownBy(
            () -> sent("[{'ref': 1}, {'ref': 2}, {'ref': 1, 'a': 1, 'b': 1, 'c': 1, 'd': 1}]"))
        .hasMessageContainingAll("events 1 and 3, both on line 1", "differ in 1 more");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'type': 't', 'id': 7, 'v': 1                  | 'type': 't', 'id': '7', 'v': 2
      'type': 't', 'id': 7.0, 'v': 1                | 'type': 't', 'id': 0.7e1, 'v': 2
      'type': 'é', 'id': 'é', 'v': 1                | 'type': 'e\\u0301', 'id': 'e\\u0301', 'v': 2
      'type': 't', 'id': 1, 'source': 5, 'v': 1     | 'type': 't', 'id': 1, 'source': '5', 'v': 2
      'type': 't', 'id': 1, 'source': '', 'v': 1    | 'type': 't', 'id': 1, 'v': 2
      'type': 't', 'id': 1, 'time': 1741946400      | 'type': 't', 'id': 1, 'time': 1741946401
      'type': 't', 'id': 1, 'k': '007'              | 'type': 't', 'id': 1, 'k': 7
      'type': 't', 'id': 1, 'a': [1, 2]             | 'type': 't', 'id': 1, 'a': [2, 1]
      'type': 't', 'id': 1, 'a': ['x', 'y']         | 'type': 't', 'id': 1, 'a': ['x1:y']
      'type': 't', 'id': 1, 'a': {'b': 1}, 'c': 2   | 'type': 't', 'id': 1, 'a': {'b': 1, 'c': 2}
      'type': 't', 'id': 1, 'v': 1, 'V': 2          | 'type': 't', 'id': 1, 'v': 1, 'V': 3
      'key': 'use:cpu:a', 'id': 1                   | 'key': 'use:cpu:b', 'id': 1
      'key': 'later:a', 'id': 1                     | 'key': 'later:b', 'id': 1
      'key': 'use:cpu:a', 'id': 1                   | 'type': 't', 'id': 1, 'k': 'a'
      'type': 't', 'id': 1, 'k': 'a'                | 'key': 'use:disk:a', 'id': 1
      """)
  void theseConflict(String first, String later) {
    assertThatThrownBy(() -> sentEvents(first, later))
        .hasMessageContainingAll("line 1 and line 2", "--id-field id,OTHER");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'type': 't', 'id': 7, 'v': 1                  | 'type': 'u', 'id': 7, 'v': 2
      'type': 't', 'id': 7, 'v': 1                  | 'type': 't', 'id': '007', 'v': 2
      'type': 't', 'id': 7, 'v': 1                  | 'type': 't', 'id': '7.0', 'v': 2
      'type': 't', 'id': 'bc', 'source': 'a'        | 'type': 't', 'id': 'c', 'source': 'ab'
      'type': 't', 'id': '', 'v': 1                 | 'type': 't', 'id': '', 'v': 2
      'type': 't', 'v': 1                           | 'type': 't', 'v': 1
      'key': 'use:cpu:a', 'id': 1                   | 'key': 'use:disk:a', 'id': 1
      'key': 'hits:a', 'id': 1                      | 'type': 't', 'id': 1
      'type': 't', 'id': 1, 'v': 1                  | 'type': 't', 'id': 1, 'v': 2, 'tallyaction': 'amend'
      'type': 't', 'id': 1, 'tallyaction': 'void'   | 'type': 't', 'id': 1, 'v': 2
      """)
  void theseHaveNothingToDoWithEachOther(String first, String later) throws Exception {
    firstWins = true;

    assertThat(sentEvents(first, later)).containsExactly("f1:1", "f1:2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'type': 't', 'id': 7, 'data': {'a': 1, 'b': 2}    | 'data': {'b': 2, 'a': 1}, 'id': '7', 'type': 't'
      'type': 't', 'id': 7.0, 'v': '12.50', 'k': null   | 'type': 't', 'id': 7, 'v': 12.5
      'type': 't', 'id': 7, 'K': 'é'                    | 'type': 't', 'id': 7, 'k': 'e\\u0301'
      'type': 't', 'id': 7, 'time': '2025-03-14T10:00Z' | 'type': 't', 'id': 7, 'time': 1741946400
      'key': 'use:cpu:a', 'id': 1                       | 'key': 'use:cpu:a', 'id': 1
      'type': 't', 'id': 1, 'tallyaction': 'void'       | 'type': 't', 'id': 1, 'tallyaction': 'void'
      """)
  void theseAreRepeats(String first, String later) throws Exception {
    assertThat(sentEvents(first, later)).containsExactly("f1:1", "f1:2 repeat");
    assertThat(checked.repeats()).isOne();
  }

  @Test
  void rowsAreComparedAsTheirFilesLastRowSettlesThem() throws Exception {
    assertThat(
            sent(
                "ref;time;v\na;03/04/2025;1.234\nb;03/14/2025;0,5\n",
                "ref,time,v\na,2025-03-04,1234\n"))
        .containsExactly("f1:2", "f1:3", "f2:2 repeat");
  }

  @Test
  void whenTheFirstWinsTheOthersAreNotSent() throws Exception {
    firstWins = true;

    assertThat(sent("ref,v\na,1\na,2\n,2\n", "ref,v\n,1\n", "ref,v\na,2\na,1\nb,1\n"))
        .containsExactly("f1:2", "f1:4", "f2:2", "f3:3 repeat", "f3:4");
    assertThat(checked.dropped()).isEqualTo(2);
    assertThat(checked.repeats()).isOne();
  }

  @Test
  void skippingBrokenRowsHidesNoConflictAndABrokenRowIsInNone() throws Exception {
    skipBroken = true;
    String rows = "ref,time,v\na,2999-01-01,1\na,2025-03-14,2\nb\n";

    assertThat(sent(rows)).containsExactly("f1:3");
    assertThatThrownBy(() -> sent(rows + "a,2025-03-14,3\n"))
        .hasMessageContaining("line 3 and line 5");
  }

  @Test
  void amendsApplyInTheirOrderAndTheUserIsToldThatTheLastCounts() throws Exception {
    amend = true;
    firstWins = true;

    assertThat(sent("ref,v\na,1\na,2\na,1\na,1\n"))
        .containsExactly("f1:2", "f1:3", "f1:4", "f1:5 repeat");
    assertThat(checked.notes()).anyMatch(note -> note.startsWith("2 rows correct an id"));
  }

  @Test
  void aVoidDoesNotFreeAnIdForAnotherEvent() {
    assertThatThrownBy(() -> sent("ref,tallyaction,v\na,,1\na,void,\na,,2\n"))
        .hasMessageContaining("line 2 and line 4");
  }

  @Test
  void anIdOfSeveralColumnsIsTheWayOn() throws Exception {
    String rows = "ref,line,v\n1,11,1\n11,1,2\n1,2,4\n";
    assertThatThrownBy(() -> sent(rows)).hasMessageContaining("line 2 and line 4");

    idField = "ref,line";

    assertThat(sent(rows)).containsExactly("f1:2", "f1:3", "f1:4");
    assertThatThrownBy(() -> sent(rows + "1,2,8\n"))
        .hasMessageContainingAll("line 4 and line 5", "--id-field ref,line,OTHER");
  }

  @Test
  void aColumnThatIsOnlyCalledIdIsNone() throws Exception {
    idField = null;

    assertThat(sent("id,v\na,1\na,2\n")).containsExactly("f1:2", "f1:3");
  }

  private List<String> sentEvents(String first, String later) throws Exception {
    type = null;
    idField = null;
    return sent("{" + first + "}\n{" + later + "}\n");
  }

  /** The file and line of each event that is sent. */
  private List<String> sent(String... contents) throws Exception {
    ReachedCounters counters = ReachedCounters.of(Json.read("The list", COUNTERS), type, null);
    ReadOptions options =
        new TestOptions(counters.fields())
            .type(type)
            .idField(idField)
            .skipBroken(skipBroken)
            .amend(amend)
            .firstWins(firstWins)
            .build();
    List<RereadableInput> inputs = new ArrayList<>();
    try {
      for (String content : contents) {
        byte[] bytes = content.replace('\'', '"').getBytes(UTF_8);
        inputs.add(RereadableInput.of("f" + (inputs.size() + 1), new ByteArrayInputStream(bytes)));
      }
      checked =
          CheckedFiles.check(
              inputs, options, counters, Instant.parse("2026-01-01T00:00:00Z"), input -> {});
      List<String> sent = new ArrayList<>();
      checked.forEach(
          (event, from, line, repeat) ->
              sent.add(from.name() + ":" + line + (repeat ? " repeat" : "")));
      return sent;
    } finally {
      IOUtils.close(inputs.toArray(Closeable[]::new));
    }
  }
}
