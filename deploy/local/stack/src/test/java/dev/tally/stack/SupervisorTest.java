package dev.tally.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
@EnabledOnOs(value = OS.LINUX, disabledReason = "the local stack runs on Linux only")
class SupervisorTest {
  @TempDir Path folder;
  private final BlockingQueue<String> said = new LinkedBlockingQueue<>();

  /** A shell script that is ready once it has created the file {@code ready}. */
  private record Script(Path folder, String text) implements Server {
    @Override
    public String name() {
      return "script";
    }

    @Override
    public List<String> prepare(Path log) throws IOException {
      Files.deleteIfExists(folder.resolve("ready"));
      return List.of("/bin/sh", "-c", text);
    }

    @Override
    public boolean isReady() {
      return Files.exists(folder.resolve("ready"));
    }
  }

  @Test
  void aKilledServerIsStartedAgainAndEndsWithTheSupervisor() throws Exception {
    ProcessHandle second;
    try (Supervisor supervisor = new Supervisor(folder, said::add, () -> said.add("restart"))) {
      supervisor.start(new Script(folder, "touch ready; exec sleep 600")).get();
      ProcessHandle first = process(supervisor);
      first.destroyForcibly();

      assertThat(List.of(said.take(), said.take(), said.take()))
          .containsExactly(
              "script ended with status 137; starting it again.", "restart", "script is back.");
      second = process(supervisor);
      assertThat(second.pid()).isNotEqualTo(first.pid());
    }
    assertThat(second.isAlive()).isFalse();
    assertThat(said).isEmpty();
  }

  @Test
  void aServerThatNeverStartsFailsWithItsLog() {
    try (Supervisor supervisor = new Supervisor(folder, said::add, () -> {})) {
      assertThatThrownBy(supervisor.start(new Script(folder, "echo no room; exit 3"))::get)
          .hasMessageContaining("script ended with status 3 while starting; see " + folder);
    }
    assertThat(folder.resolve("script.out")).hasContent("no room");
  }

  @Test
  void aFrozenServerIsAllowedToStopInGoodOrder() throws Exception {
    String script = "trap 'touch stopped; exit' TERM; touch ready; while :; do sleep 0.1; done";
    try (Supervisor supervisor = new Supervisor(folder, said::add, () -> {})) {
      supervisor.start(new Script(folder, script)).get();
      String freeze = "kill -STOP " + process(supervisor).pid();
      assertThat(new ProcessBuilder("/bin/sh", "-c", freeze).start().waitFor()).isZero();
    }
    assertThat(folder.resolve("stopped")).exists();
    assertThat(said).isEmpty();
  }

  private static ProcessHandle process(Supervisor supervisor) {
    return ProcessHandle.of(supervisor.pids().get("script")).orElseThrow();
  }
}
