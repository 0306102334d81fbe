package dev.tally.service.load;

import dev.tally.service.http.Problem;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The latest requests that must not run twice. A browser posts again by itself if a connection
 * breaks before the first byte of the answer, and by then the send may have begun. Thread-safe.
 */
final class SeenRequests {
  private static final int REMEMBERED = 1_000;

  private final Set<String> marks = new LinkedHashSet<>();

  synchronized void requireNew(@Nullable String mark) {
    if (mark == null) {
      return;
    }
    if (!marks.add(mark)) {
      throw new Problem(
          Problem.Code.CONFLICT,
          "This send has begun before, and is not repeated. Some of its events may have been sent.");
    }
    if (marks.size() > REMEMBERED) {
      marks.remove(marks.iterator().next());
    }
  }
}
