package dev.tally.cli.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.cli.client.ScriptedService.Printed;
import dev.tally.cli.client.ScriptedService.Received;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EraseCommandTest {
  @AutoClose private final ScriptedService service = new ScriptedService();

  EraseCommandTest() throws IOException {}

  @Test
  void itWaitsUntilTheErasureIsDone() {
    service.answerInTurn(
        "202 {'id': 7}", "200 {'state': 'running', 'keys': 1}", "200 {'state': 'done', 'keys': 3}");
    assertThat(service.run("erase", "customer=a=b", "plan=007", "--counter=c"))
        .isEqualTo(new Printed(0, "Erased 3 keys.\n", ""));
    assertThat(service.received())
        .startsWith(
            new Received(
                "/v1/erasures",
                "{\"dimensions\":{\"customer\":\"a=b\",\"plan\":\"007\"},\"counter\":\"c\"}"),
            new Received("/v1/erasures/7", ""));
  }

  @Test
  void aDryRunCountsByCounter() {
    service.answerInTurn("200 {'keys': 1, 'counters': [{'counter': 'usage', 'keys': 1}]}");
    assertThat(service.run("erase", "customer=acme", "--dry-run").out())
        .isEqualTo("COUNTER  KEYS\nusage    1\nWould erase 1 key. Nothing was changed.\n");
    assertThat(service.received())
        .singleElement()
        .matches(only -> only.body().contains("\"dryRun\":true"));
  }

  @Test
  void aFailureWhileItWaitsSaysWhereToAsk() {
    service.answerInTurn("202 {'id': 7}", "503 {'detail': 'Away.'}");
    Printed printed = service.run("erase", "customer=acme");
    assertThat(printed.status()).isEqualTo(1);
    assertThat(printed.err()).contains("The erasure goes on", "/v1/erasures/7");
  }

  @ParameterizedTest
  @CsvSource({
    "a=, needs a field and a value",
    "a=1 a=2, given twice",
    "a=1 --counter=, cannot be empty"
  })
  void whatCouldEraseTheWrongKeysIsNotSent(String words, String cause) {
    Printed printed = service.run(("erase " + words).split(" "));
    assertThat(printed.status()).isEqualTo(2);
    assertThat(printed.err()).contains(cause);
    assertThat(service.received()).isEmpty();
  }
}
