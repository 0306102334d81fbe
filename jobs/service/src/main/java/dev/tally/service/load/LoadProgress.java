package dev.tally.service.load;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.util.Locale;

/** How far a load is. Only the latest state is kept, so nothing piles up. Thread-safe. */
final class LoadProgress {
  private static final int THOUSANDTHS = 1_000;

  enum Phase {
    WAITING,
    CHECKING,
    TRYING,
    SENDING,
    COUNTING;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private Phase phase = Phase.WAITING;
  private long done;
  private long total;
  private int pass = 1;
  private long sent;
  private long sentToLine;

  synchronized void beginChecking() {
    begin(Phase.CHECKING, THOUSANDTHS);
  }

  synchronized void begin(Phase next, long events) {
    phase = next;
    done = 0;
    total = events;
  }

  /** {@code share} is of one reading, from 0 to 1. */
  synchronized void checked(double share) {
    long now = Math.min(THOUSANDTHS, (long) (share * THOUSANDTHS));
    pass += now < done ? 1 : 0;
    done = now;
  }

  synchronized void tried() {
    done++;
  }

  synchronized void acknowledged(int events, long lastLine) {
    sent += events;
    sentToLine = lastLine;
    done = sent;
  }

  /** The job's backlog has others' records too, and may grow. */
  synchronized void left(long records) {
    done = Math.max(done, total - records);
  }

  synchronized Phase phase() {
    return phase;
  }

  synchronized long sent() {
    return sent;
  }

  synchronized ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("kind", "progress")
            .put("phase", phase.label())
            .put("done", done)
            .put("total", total)
            .put("sent", sent)
            .put("sentToLine", sentToLine);
    return phase == Phase.CHECKING ? json.put("pass", pass) : json;
  }
}
