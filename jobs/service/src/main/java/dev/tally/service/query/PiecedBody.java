package dev.tally.service.query;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.service.http.Reply;
import dev.tally.service.query.scan.AsyncLoop;
import dev.tally.service.query.scan.RowSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an answer of many rows into pieces. One that fits in the first piece is sent whole, so its
 * failure is an ordinary refusal. One piece is made at a time.
 */
final class PiecedBody<R> implements Reply.Rest {
  private static final int PIECE_BYTES = 64 << 10;

  /** Rows that come slowly are sent after this many rounds of reading. */
  private static final int ROUNDS_FOR_A_PIECE = 16;

  private final RowSource<R> rows;
  private final Function<List<R>, List<String>> notesOn;
  private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
  private final RowFormat<R> format;

  /** Null until the head is written, which waits to see if there is any data. */
  private @Nullable List<String> notes;

  private int rounds;
  private boolean hasEnded;

  /** {@code notesOn} is given the first rows, which are none only if there are none at all. */
  PiecedBody(
      RowSource<R> rows, Function<List<R>, List<String>> notesOn, RowFormat.Choice<R> choice) {
    this.rows = rows;
    this.notesOn = notesOn;
    try {
      format = choice.open(piece);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  CompletableFuture<Reply> start() {
    return next()
        .thenApply(
            first -> {
              Reply reply = format.reply(first, requireNonNull(notes));
              return hasEnded ? reply : reply.followedBy(this);
            });
  }

  @Override
  public CompletableFuture<byte[]> next() {
    piece.reset();
    rounds = 0;
    return AsyncLoop.whileTrue(
            () -> hasEnded ? completedFuture(false) : rows.next().thenApply(this::add))
        .thenApply(full -> piece.toByteArray());
  }

  @Override
  public long heldBytes() {
    return rows.heldBytes() + 2L * piece.size();
  }

  /** Whether the piece has room for more. */
  private boolean add(List<R> found) {
    hasEnded = rows.hasEnded();
    rounds++;
    if (found.isEmpty() && !hasEnded) {
      return piece.size() == 0 || rounds < ROUNDS_FOR_A_PIECE;
    }
    try {
      if (notes == null) {
        notes = notesOn.apply(found);
        format.head(notes);
      }
      format.rows(found);
      if (hasEnded) {
        format.end();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return piece.size() < PIECE_BYTES && rounds < ROUNDS_FOR_A_PIECE;
  }
}
