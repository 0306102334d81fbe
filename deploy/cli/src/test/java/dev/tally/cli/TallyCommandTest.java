package dev.tally.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class TallyCommandTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void noCommandIsWrongUsageAndListsTheCommands() {
    assertThat(run()).isEqualTo(2);
    assertThat(err.toString()).contains("Commands:");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void anUnknownCommandIsNamed() {
    assertThat(run("frobnicate")).isEqualTo(2);
    assertThat(err.toString()).contains("frobnicate").doesNotContain("Exception");
  }

  @Test
  void theVersionGoesToStandardOutput() {
    assertThat(run("--version")).isZero();
    assertThat(out.toString()).startsWith("tally ");
  }

  @Test
  void aWrappedFailureIsDescribedByItsCause() {
    var failure =
        new CompletionException(new UncheckedIOException(new NoSuchFileException("a.yaml")));
    assertThat(TallyCommand.describe(failure)).isEqualTo("a.yaml does not exist.");
  }

  private int run(String... args) {
    return TallyCommand.run(new PrintWriter(out), new PrintWriter(err), args);
  }
}
