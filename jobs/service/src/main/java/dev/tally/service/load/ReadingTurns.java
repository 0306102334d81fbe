package dev.tally.service.load;

import java.util.concurrent.Semaphore;

/** Bounds the memory of all loads: two files of text are read at a time, or one workbook. */
final class ReadingTurns {
  private static final int TEXTS = 2;

  interface Turn extends AutoCloseable {
    @Override
    void close();
  }

  private final Semaphore free = new Semaphore(TEXTS, /* fair= */ true);

  Turn await(boolean workbook) throws InterruptedException {
    int needed = workbook ? TEXTS : 1;
    free.acquire(needed);
    return () -> free.release(needed);
  }
}
