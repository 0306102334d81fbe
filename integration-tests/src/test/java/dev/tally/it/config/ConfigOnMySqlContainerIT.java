package dev.tally.it.config;

import static org.awaitility.Awaitility.await;

import dev.tally.it.NeedsDocker;
import dev.tally.it.Servers;
import dev.tally.stack.Loopback;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.testcontainers.containers.GenericContainer;

@NeedsDocker
class ConfigOnMySqlContainerIT extends ConfigSuite {
  private static final String IMAGE = "mysql:8.4.6";

  @Override
  SqlServer startServer() {
    return new Container();
  }

  private static final class Container implements SqlServer {
    private final GenericContainer<?> container = new GenericContainer<>(IMAGE);
    private final Servers.Sql address;

    Container() {
      // Docker would pick another port at each restart.
      int port = Loopback.freePort();
      String password = UUID.randomUUID().toString();
      container.setPortBindings(List.of(port + ":3306"));
      container.withEnv("MYSQL_ROOT_PASSWORD", password).start();
      address = new Servers.Sql(container.getHost(), port, "root", password);
      awaitReady();
    }

    private void awaitReady() {
      await().atMost(Duration.ofMinutes(3)).until(() -> accepts(address));
    }

    @Override
    public Servers.Sql address() {
      return address;
    }

    @Override
    public void restart(String signal) {
      var docker = container.getDockerClient();
      String id = container.getContainerId();
      docker.killContainerCmd(id).withSignal(signal).exec();
      docker.waitContainerCmd(id).start().awaitStatusCode();
      docker.startContainerCmd(id).exec();
      awaitReady();
    }

    @Override
    public void freeze() {
      container.getDockerClient().pauseContainerCmd(container.getContainerId()).exec();
    }

    @Override
    public void thaw() {
      container.getDockerClient().unpauseContainerCmd(container.getContainerId()).exec();
    }

    @Override
    public void stop() {
      container.stop();
    }
  }
}
