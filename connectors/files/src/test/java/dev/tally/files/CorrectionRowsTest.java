package dev.tally.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that void and amend. */
class CorrectionRowsTest {
  private String type = "use";
  private String idField = "ref";
  private boolean amend = true;
  private String source;
  private List<String> notes;

  @Test
  void anAmendIsThePlainEventWithOneMoreMember() throws Exception {
    String csv = "Ref,source,time,v\n007,api,2025-03-14 10:00,\"1,200.5\"\n";
    ObjectNode amended = events(csv).get(0);
    amend = false;
    assertThat(amended.remove("tallyaction").asText()).isEqualTo("amend");
    assertThat(amended).isEqualTo(events(csv).get(0));
    assertThat(amended.path("id").asText()).isEqualTo("007");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aVoidNeedsNoTimeAndIsNotTakenForUnitsOrTotals(boolean amends) throws Exception {
    amend = amends;
    List<ObjectNode> events =
        events(
            """
            ref,Tally Action,time,v
            abc,Void,,
            b,,2025-03-14,1
            c,amend,2025-03-14,2
            d,void,never,
            total,void,,
            """);
    assertThat(events)
        .extracting(
            event -> event.path("id").asText() + " " + event.path("tallyaction").asText("-"))
        .containsExactly("abc void", amends ? "b amend" : "b -", "c amend", "d void", "total void");
    assertThat(notes).isEmpty();
  }

  @Test
  void aSourceColumnNamesNoEventAndTheUserIsTold() throws Exception {
    String csv = "ref,source,time,v\na,api,2025-03-14,1\n";
    assertThat(events(csv).get(0).has("source")).isFalse();
    assertThat(notes).singleElement().asString().contains("--source");

    source = "api";
    assertThat(events(csv).get(0).path("source").asText()).isEqualTo("api");
    assertThat(notes).isEmpty();
  }

  @Test
  void aFileOfVoidsNeedsOnlyIds() throws Exception {
    assertThat(events("ref,tallyaction\na,void\n")).hasSize(1);
    assertThat(notes).isEmpty();
  }

  @Test
  void anActionInDataCountsOnlyWhenAmending() throws Exception {
    type = null;
    idField = null;
    String json =
        "{\"type\": \"use\", \"id\": 1, \"source\": \"s\", \"data\": {\"tallyaction\": \"void\"}}";
    assertThat(events(json).get(0).path("tallyaction").asText()).isEqualTo("void");
    assertThat(events(json).get(0).path("source").asText()).isEqualTo("s");
    amend = false;
    assertThat(events(json).get(0).has("tallyaction")).isFalse();
  }

  @Test
  void aRowWithoutAnIdRefusesTheFile() {
    assertThatThrownBy(() -> events("ref,v\na,1\n,2\n"))
        .hasMessageContainingAll("line 3", "The amend has no id");
  }

  /** A plain send would not have taken that column as the id either. */
  @Test
  void aColumnCalledIdIsNotGuessedToBeTheId() {
    idField = null;
    assertThatThrownBy(() -> events("id,v\na,1\n")).hasMessageContaining("--id-field");
  }

  @Test
  void anUnknownActionRefusesTheFile() {
    amend = false;
    assertThatThrownBy(() -> events("ref,tallyaction\na,delete\n"))
        .hasMessageContainingAll("line 2", "\"delete\"", "void, amend or empty");
  }

  private List<ObjectNode> events(String content) throws Exception {
    CountedFields fields = new CountedFields().add(Map.of("v", FieldKind.NUMBER), null);
    ReadOptions options =
        new TestOptions(fields).type(type).idField(idField).amend(amend).source(source).build();
    try (RereadableInput input =
        RereadableInput.of("file", new ByteArrayInputStream(content.getBytes(UTF_8)))) {
      EventFile file =
          EventFile.check(input, options, Instant.parse("2026-01-01T00:00:00Z"), () -> {});
      notes = file.notes();
      List<ObjectNode> events = new ArrayList<>();
      file.forEach((event, line) -> events.add((ObjectNode) Json.MAPPER.readTree(event)));
      return events;
    }
  }
}
