package dev.tally.service.query.scan;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The rows of an answer, some at a time. One call must complete before another begins. */
public interface RowSource<R> {
  /** The next rows, which may be none if what was read finished none. */
  CompletableFuture<List<R>> next();

  boolean hasEnded();

  /** Roughly the heap that it holds between calls. */
  long heldBytes();
}
