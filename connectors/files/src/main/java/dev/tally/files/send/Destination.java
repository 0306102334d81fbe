package dev.tally.files.send;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The service as a send needs it, over HTTP or in its own process. The answers are those of its
 * routes, and a failure's message is for the user. Several threads call it.
 */
public interface Destination {
  /** A body without events. */
  String NO_EVENTS = "[]";

  /** The service could not do it, and the message says why. */
  class Failure extends IOException {
    public Failure(String message) {
      super(message);
    }
  }

  /** A call that had no effect. After any other failure, it may have had one. */
  final class NotTaken extends Failure {
    private final boolean temporary;

    public NotTaken(String message, boolean temporary) {
      super(message);
      this.temporary = temporary;
    }

    boolean isTemporary() {
      return temporary;
    }
  }

  /** As {@code GET /v1/events/fields}. */
  JsonNode fields() throws IOException, InterruptedException;

  /** As {@code POST /v1/events}, with one event on each line. */
  JsonNode take(byte[] events, @Nullable String counter, boolean dryRun)
      throws IOException, InterruptedException;

  /** As {@code POST /v1/events?wait=true}: the answer has {@code pending} if 30 s were too few. */
  JsonNode awaitCounted() throws IOException, InterruptedException;

  /** As {@code GET /v1/rejected}. */
  JsonNode rejects(@Nullable String code, int limit) throws IOException, InterruptedException;
}
