package dev.tally.it.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.it.NotRun;
import dev.tally.it.Servers;
import dev.tally.stack.Disk;
import dev.tally.stack.Loopback;
import dev.tally.stack.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** On the MySQL server that {@code -Dtally.mysqld=/path/to/mysqld} names. */
@ExtendWith(ConfigOnMySqlIT.Check.class)
class ConfigOnMySqlIT extends ConfigSuite {
  private static final String MYSQLD = System.getProperty("tally.mysqld", "");

  static final class Check implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      return MYSQLD.isEmpty()
          ? NotRun.because(context, "give -Dtally.mysqld=/path/to/mysqld to run it")
          : ConditionEvaluationResult.enabled(MYSQLD);
    }
  }

  @Override
  SqlServer startServer() throws Exception {
    var address =
        new Servers.Sql(Loopback.HOST, Loopback.freePort(), "owner", UUID.randomUUID().toString());
    return new SqlProcess(new Mysqld(Servers.scratch("mysqld"), address), address);
  }

  private record Mysqld(Path folder, Servers.Sql address) implements Server {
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
          Disk.write(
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
      return ConfigSuite.accepts(address);
    }

    private List<String> command(String... more) {
      List<String> command = new ArrayList<>(List.of(MYSQLD, "--no-defaults"));
      command.add("--datadir=" + folder.resolve("data"));
      command.add("--user=" + System.getProperty("user.name"));
      command.add("--performance-schema=OFF");
      command.addAll(List.of(more));
      return command;
    }
  }
}
