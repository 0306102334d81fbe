package dev.tally.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.stack.Server;
import dev.tally.stack.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A server of the local stack, with a change to its files or its command line at each start. */
public record Altered(Server server, Change change) implements Server {
  public interface Change {
    void apply(List<String> command) throws IOException;
  }

  /** Replaces text that must be there, so that a new template cannot quietly undo a test. */
  public static void replace(Path file, String old, String fresh) throws IOException {
    String text = Files.readString(file);
    assertThat(text).contains(old);
    Files.writeString(file, text.replace(old, fresh));
  }

  /** Returns at once. The logs go to the server's own folder. */
  public ServerProcess start() throws IOException, InterruptedException {
    return ServerProcess.start(this, folder().resolve("logs"));
  }

  @Override
  public List<String> prepare(Path log) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(server.prepare(log));
    if (command.contains("-jar")) {
      // Several servers share a few cores for a short while, and optimising would not repay itself.
      command.add(1, "-XX:TieredStopAtLevel=1");
    }
    change.apply(command);
    return command;
  }

  @Override
  public String name() {
    return server.name();
  }

  @Override
  public Path folder() {
    return server.folder();
  }

  @Override
  public boolean isReady() {
    return server.isReady();
  }
}
