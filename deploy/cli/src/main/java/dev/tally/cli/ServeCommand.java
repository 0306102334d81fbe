package dev.tally.cli;

import dev.tally.service.server.TallyServer;
import dev.tally.settings.Settings;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Runs the HTTP service against existing servers.")
final class ServeCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ConfigOption config;

  @Option(names = "--only", paramLabel = "query|portal", description = "Serves one part alone.")
  private TallyServer.@Nullable Half only;

  @Override
  public Integer call() throws Exception {
    // logback.xml reads these when the first logger is made.
    System.getProperties().putIfAbsent("tally.log.level", "INFO");
    System.getProperties().putIfAbsent("tally.log.libraries", "ERROR");
    Settings settings = config.settings();
    TallyServer.serve(
        settings,
        only,
        service -> {
          String address = settings.http().host() + ", port " + service.port();
          spec.commandLine().getOut().println("Serving HTTP on " + address + ".");
          UntilSignalled.run(() -> Thread.currentThread().join(), service::close);
        });
    return ExitCode.OK;
  }
}
