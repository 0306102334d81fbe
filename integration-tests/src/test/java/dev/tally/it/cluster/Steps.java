package dev.tally.it.cluster;

import dev.tally.stack.ServerProcess;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How a long test waits, strikes and says where it is. */
final class Steps {
  private Steps() {}

  static void say(String step) {
    System.out.printf(
        "%4d s  %s%n", ManagementFactory.getRuntimeMXBean().getUptime() / 1_000, step);
  }

  /** An exception ends the wait at once. */
  static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(250))
        .pollInSameThread();
  }

  /** Sends SIGKILL, and returns once the process is gone. */
  static void kill(ServerProcess child) {
    ProcessHandle.of(child.pid()).ifPresent(ProcessHandle::destroyForcibly);
    child.close();
  }
}
