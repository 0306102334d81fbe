package dev.tally.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@code docs/tutorial.md} as its reader would, in a shell. The shared stack stands for the
 * page's {@code ./tally up}, so no other test may use the page's counter names or event type.
 */
@Tag(Stack.TAG)
class TutorialIT {
  private static final Pattern PENDING = Pattern.compile("(\\w+) is pending\\.\\R");

  /** A command, whose lines may end in a backslash, and what follows it up to the next. */
  private static final Pattern EXCHANGE =
      Pattern.compile("(?ms)^\\$ (.*?(?<!\\\\))\\n(.*?)(?=^\\$ |\\z)");

  @TempDir private Path folder;
  private Stack stack;

  @Test
  void everyCommandPrintsWhatThePageShows() throws Exception {
    assertThat(blocks("sh")).containsExactly("./tally up\n");
    assertThat(Files.readString(Launcher.CHECKOUT.resolve("docs/examples/shop.csv")))
        .startsWith(blocks("csv").get(0));
    stack = Stack.shared();
    assertThat(blocks("console")).isNotEmpty().allMatch(block -> block.startsWith("$ "));
    Matcher exchange = EXCHANGE.matcher(String.join("", blocks("console")));
    while (exchange.find()) {
      assertThat(printedBy(exchange.group(1)))
          .as(exchange.group(1))
          .isEqualToNormalizingNewlines(exchange.group(2));
    }
  }

  @Test
  void arithmeticInAValueFieldIsPointedOutWhenItIsDefinedAndWhenItIsFed() throws Exception {
    stack = Stack.shared();
    String name = Servers.uniqueName("slip");
    String create =
        "./tally counter create %1$s --template %1$s --event-type %1$s --aggregation sum --value-field 'Quantity * UnitPrice'";
    assertThat(printedBy(create.formatted(name)))
        .contains("Warning for " + name, "valueExpression");
    stack.awaitStatus(name, "active");
    assertThat(printedBy("./tally send docs/examples/shop.csv --type " + name))
        .contains("18 missing_field", "valueExpression");
  }

  private static List<String> blocks(String language) throws IOException {
    return Pattern.compile("(?ms)^```" + language + "\\n(.*?)^```$")
        .matcher(Files.readString(Launcher.CHECKOUT.resolve("docs/tutorial.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** Both streams, as a terminal shows them. */
  private String printedBy(String command) throws IOException, InterruptedException {
    Path output = folder.resolve("output");
    ProcessBuilder shell =
        Launcher.command(Launcher.CHECKOUT, List.of())
            .command("bash", "-c", command)
            .directory(Launcher.CHECKOUT.toFile());
    // The JVM would announce it on standard error.
    shell.environment().remove("JAVA_TOOL_OPTIONS");
    shell.environment().put("TALLY_URL", stack.endpoints().required("http").asText());
    Process process = shell.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      assertThat(process.waitFor(4, TimeUnit.MINUTES)).as("%s ended", command).isTrue();
    } finally {
      process.destroyForcibly();
    }
    String printed = Files.readString(output);
    assertThat(process.exitValue()).as("the status of %s%n%s", command, printed).isZero();
    // On a busy machine, a new counter can take longer than the 10 s that its command waits.
    Matcher pending = PENDING.matcher(printed);
    if (pending.matches()) {
      stack.awaitStatus(pending.group(1), "active");
      return printed.replace("pending", "active");
    }
    return printed;
  }
}
