package dev.tally.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.stack.FolderWrites;
import dev.tally.stack.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The MySQL server that {@code -Dtally.mysqld=/path/to/mysqld} names. */
public record Mysqld(Path folder, Servers.Sql address) implements Server {
  private static final String PROGRAM = System.getProperty("tally.mysqld", "");

  public static final class IsGiven implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return PROGRAM.isEmpty()
          ? NotRun.because(context, "give -Dtally.mysqld=/path/to/mysqld to run it")
          : ConditionEvaluationResult.enabled(PROGRAM);
    }
  }

  @Override
  public String name() {
    return "mysqld";
  }

  @Override
  public List<String> prepare(Path log) throws IOException, InterruptedException {
    if (!Files.exists(folder.resolve("data"))) {
      Process process =
          new ProcessBuilder(command("--initialize"))
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      assertThat(process.waitFor()).as("mysqld --initialize; see %s", log).isZero();
    }
    Path init =
        FolderWrites.write(
            folder.resolve("init.sql"),
            """
              CREATE USER IF NOT EXISTS %s IDENTIFIED BY '%s';
              GRANT ALL ON *.* TO %1$s WITH GRANT OPTION;
              """
                .formatted(address.user(), address.password()));
    return command(
        "--init-file=" + init,
        "--bind-address=" + address.host(),
        "--port=" + address.port(),
        "--socket=",
        "--mysqlx=OFF");
  }

  @Override
  public boolean isReady() {
    try {
      address.connect("").close();
      return true;
    } catch (SQLException notYet) {
      return false;
    }
  }

  private List<String> command(String... more) {
    List<String> command = new ArrayList<>(List.of(PROGRAM, "--no-defaults"));
    command.add("--datadir=" + folder.resolve("data"));
    command.add("--user=" + System.getProperty("user.name"));
    command.add("--performance-schema=OFF");
    command.addAll(List.of(more));
    return command;
  }
}
