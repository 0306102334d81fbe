package dev.tally.service.http;

import java.util.concurrent.ThreadFactory;

/** Threads for the work that an endpoint must keep off the event loop. */
public final class DaemonThreads {
  private DaemonThreads() {}

  public static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
