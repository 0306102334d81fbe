package dev.tally.it.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.it.Servers;
import dev.tally.stack.Server;
import dev.tally.stack.ServerProcess;
import java.io.IOException;
import java.time.Duration;

/** A server that runs as a child of the tests. */
final class SqlProcess implements SqlServer {
  private final Server server;
  private final Servers.Sql address;
  private ServerProcess child;

  SqlProcess(Server server, Servers.Sql address) throws IOException, InterruptedException {
    this.server = server;
    this.address = address;
    start();
  }

  private void start() throws IOException, InterruptedException {
    child = ServerProcess.start(server, server.folder().resolveSibling("logs"));
    child.awaitReady();
  }

  @Override
  public Servers.Sql address() {
    return address;
  }

  @Override
  public void restart(String signal) throws IOException, InterruptedException {
    ProcessHandle process = ProcessHandle.of(child.pid()).orElseThrow();
    signal(signal);
    await().atMost(Duration.ofMinutes(1)).until(() -> !process.isAlive());
    start();
  }

  @Override
  public void freeze() throws IOException, InterruptedException {
    signal("STOP");
  }

  @Override
  public void thaw() throws IOException, InterruptedException {
    signal("CONT");
  }

  private void signal(String name) throws IOException, InterruptedException {
    String kill = "kill -" + name + " " + child.pid();
    assertThat(new ProcessBuilder("/bin/sh", "-c", kill).start().waitFor()).isZero();
  }

  @Override
  public void stop() {
    child.close();
  }
}
