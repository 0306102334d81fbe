package dev.tally.service.http;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Daemon threads for the work that an endpoint must keep off the event loop. */
public final class WorkerThreads {
  private WorkerThreads() {}

  /** With {@code waiting} tasks queued, it refuses another with an overloaded {@link Problem}. */
  public static ExecutorService bounded(String name, int threads, int waiting, String whenFull) {
    return new ThreadPoolExecutor(
        threads,
        threads,
        0,
        TimeUnit.SECONDS,
        new ArrayBlockingQueue<>(waiting),
        new DefaultThreadFactory(name, /* daemon= */ true),
        (task, pool) -> {
          throw new Problem(Problem.Code.OVERLOADED, whenFull);
        });
  }

  /** Up to one thread for every two cores. They end when idle, so there is nothing to close. */
  public static Executor onDemand(String name) {
    int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            new DefaultThreadFactory(name, /* daemon= */ true));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  public static ScheduledExecutorService timer(String name) {
    return Executors.newSingleThreadScheduledExecutor(
        new DefaultThreadFactory(name, /* daemon= */ true));
  }
}
