package dev.tally.service.http;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.util.concurrent.Executor;

/** One of the threads that take requests. */
public final class RequestThread {
  private RequestThread() {}

  /**
   * Runs tasks on the calling thread, after the requests that it has in hand by then. If the caller
   * is any other kind of thread, they run at once.
   */
  public static Executor current() {
    Context loop = Vertx.currentContext();
    return loop == null ? Runnable::run : task -> loop.runOnContext(now -> task.run());
  }
}
