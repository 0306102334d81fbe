package dev.tally.service.query.scan;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The rows of an answer, some at a time. One call must complete before another begins. */
public interface RowSource {
  /** The next rows, which may be none if the keys that were read finished no group. */
  CompletableFuture<List<GroupRow>> next();

  boolean hasEnded();

  /** Roughly the heap that it holds between calls. */
  long heldBytes();
}
