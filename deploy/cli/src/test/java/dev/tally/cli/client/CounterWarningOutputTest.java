package dev.tally.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.cli.client.ScriptedService.Printed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A counter's warnings go to standard error, once. */
class CounterWarningOutputTest {
  private static final String COUNTER =
      """
      "name": "a", "template": "a", "eventType": "t", "aggregation": "sum", "valueField": "n * price",
      "status": "active", "warnings": [{"code": "c", "message": "Use valueExpression."}]""";

  @AutoClose private final ScriptedService service = new ScriptedService();

  CounterWarningOutputTest() throws IOException {
    // It passes for one counter and for the list.
    service.answerWith("{%1$s, \"counters\": [{%1$s}]}".formatted(COUNTER));
  }

  @ParameterizedTest
  @ValueSource(strings = {"create a --template a", "resume a", "list", "list --json", "show a"})
  void aCommandThatShowsTheCounterWarns(String words) {
    Printed printed = service.run(("counter " + words).split(" ", -1));
    assertThat(printed.status()).isZero();
    assertThat(printed.err().lines()).containsExactly("Warning for a: Use valueExpression.");
    assertThat(printed.out().lines()).noneMatch(line -> line.startsWith("warnings"));
  }

  @Test
  void applyWarnsWhetherOrNotItWrites(@TempDir Path folder) throws IOException {
    Path same = Files.writeString(folder.resolve("same"), "{" + COUNTER + "}");
    Path edit = Files.writeString(folder.resolve("edit"), "{" + COUNTER + ", \"paused\": true}");
    for (String[] words :
        new String[][] {
          {"counter", "apply", same.toString()},
          {"counter", "apply", edit.toString()},
          {"counter", "apply", edit.toString(), "--dry-run"}
        }) {
      assertThat(service.run(words).err().lines())
          .singleElement()
          .asString()
          .startsWith("Warning for a: ")
          .contains("valueExpression");
    }
  }
}
