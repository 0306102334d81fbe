package dev.tally.service.load;

import dev.tally.service.http.Problem;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The latest loads by their {@code once}, so that none runs twice and each can be stopped. A
 * browser posts again by itself if a connection breaks before the first byte of the answer, and by
 * then the send may have begun. Thread-safe.
 */
final class MarkedLoads {
  private static final int REMEMBERED = 1_000;

  private final Set<String> marks = new LinkedHashSet<>();
  private final Map<String, Runnable> stoppers = new HashMap<>();

  synchronized void begin(@Nullable String mark, Runnable stopper) {
    if (mark == null) {
      return;
    }
    requireNew(mark);
    remember(mark);
    stoppers.put(mark, stopper);
  }

  synchronized void requireNew(@Nullable String mark) {
    if (marks.contains(mark)) {
      throw new Problem(
          Problem.Code.CONFLICT,
          "This send has begun or been stopped before, and is not repeated. Some of its events may have been sent.");
    }
  }

  synchronized void end(@Nullable String mark) {
    stoppers.remove(mark);
  }

  /** False if it has not begun here. Then it never will. */
  synchronized boolean stop(String mark) {
    if (remember(mark)) {
      return false;
    }
    Runnable stopper = stoppers.get(mark);
    if (stopper == null) {
      throw new Problem(Problem.Code.NOT_FOUND, "That load has ended.");
    }
    stopper.run();
    return true;
  }

  /** Whether it is new. */
  private boolean remember(String mark) {
    boolean isNew = marks.add(mark);
    if (marks.size() > REMEMBERED) {
      marks.remove(marks.iterator().next());
    }
    return isNew;
  }
}
