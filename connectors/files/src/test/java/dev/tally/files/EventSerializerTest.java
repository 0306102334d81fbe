package dev.tally.files;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class EventSerializerTest {
  @Test
  void anEventsBytesDoNotDependOnThoseBeforeIt() throws IOException {
    try (EventSerializer serializer = new EventSerializer()) {
      for (int repeats : new int[] {1, 0, 100_000, 3, 2_000, 1}) {
        ObjectNode event = Json.object().put("text", "ö\"\n🏠".repeat(repeats));
        event.putObject("data").put("v", new BigDecimal("1.50E+9")).putNull("none");
        assertThat(serializer.bytes(event)).isEqualTo(JsonRows.JSON.writeValueAsBytes(event));
      }
    }
  }
}
