package dev.tally.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

class FlagPromisesTest {
  @Test
  void aRemovedCommandBreaks() {
    assertThat(brokenBy(tool -> tool.removeSubcommand("list")))
        .containsExactly("No longer true: tool list: exists");
  }

  @Test
  void aRenamedFlagBreaks() {
    assertThat(brokenBy(limit(flag -> flag.names("--most"))))
        .contains("No longer true: tool --limit: takes one value");
  }

  @Test
  void anotherArityTypeOrDefaultBreaks() {
    assertThat(brokenBy(limit(flag -> flag.arity("2"))))
        .containsExactly("No longer true: tool --limit: takes one value");
    assertThat(brokenBy(limit(flag -> flag.type(boolean.class))))
        .contains("No longer true: tool --limit: accepts an int");
    assertThat(brokenBy(limit(flag -> flag.defaultValue("20"))))
        .containsExactly("No longer true: tool --limit: defaults to 10");
  }

  @Test
  void aNewDemandOfAnOldCommandBreaks() {
    assertThat(brokenBy(tool -> tool.addOption(required("--zone"))))
        .containsExactly("New demand: tool: requires --zone");
    assertThat(
            brokenBy(
                tool ->
                    tool.addPositional(
                        PositionalParamSpec.builder().index("0").required(true).build())))
        .containsExactly("New demand: tool: requires argument 1");
  }

  @Test
  void additionsPass() {
    assertThat(brokenBy(tool -> tool.addOption(OptionSpec.builder("--json").build()))).isEmpty();
    assertThat(brokenBy(limit(flag -> flag.names("--limit", "-n").arity("0..1")))).isEmpty();
    assertThat(brokenBy(limit(flag -> flag.type(long.class)))).isEmpty();
    assertThat(
            brokenBy(
                tool ->
                    tool.addSubcommand("add", CommandSpec.create().addOption(required("--to")))))
        .isEmpty();
  }

  private static List<String> brokenBy(Consumer<CommandSpec> change) {
    CommandSpec tool =
        CommandSpec.create()
            .addOption(releasedLimit().build())
            .addSubcommand("list", CommandSpec.create());
    List<String> released = FlagPromises.of("tool", tool);
    change.accept(tool);
    return Promises.broken(released, FlagPromises.of("tool", tool));
  }

  private static Consumer<CommandSpec> limit(UnaryOperator<OptionSpec.Builder> change) {
    return tool ->
        tool.remove(tool.findOption("--limit")).addOption(change.apply(releasedLimit()).build());
  }

  private static OptionSpec.Builder releasedLimit() {
    return OptionSpec.builder("--limit").type(int.class).defaultValue("10");
  }

  private static OptionSpec required(String name) {
    return OptionSpec.builder(name).type(String.class).required(true).build();
  }
}
