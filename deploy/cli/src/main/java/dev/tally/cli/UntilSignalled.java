package dev.tally.cli;

import picocli.CommandLine.ExitCode;

/** For the commands that are meant to end by Ctrl-C or SIGTERM, and so exit with 0 then. */
public final class UntilSignalled {
  public interface MainWork {
    void run() throws Exception;
  }

  private UntilSignalled() {}

  /** Calls {@code stop} on a signal and when the work ends, so perhaps on two threads at once. */
  public static void run(MainWork work, Runnable stop) throws Exception {
    Thread onSignal =
        new Thread(
            () -> {
              stop.run();
              Runtime.getRuntime().halt(ExitCode.OK);
            });
    Runtime.getRuntime().addShutdownHook(onSignal);
    try {
      work.run();
    } finally {
      stop.run();
      try {
        Runtime.getRuntime().removeShutdownHook(onSignal);
      } catch (IllegalStateException signalled) {
        onSignal.join(); // whatever failed did so because of the stop
      }
    }
  }
}
