package dev.tally.service.query;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.service.http.Reply;
import dev.tally.service.query.scan.AsyncLoop;
import dev.tally.service.query.scan.GroupRow;
import dev.tally.service.query.scan.RowSource;
import dev.tally.service.query.scan.TotalsScan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an answer of {@code /v1/totals} into pieces. One that fits in the first piece is sent whole,
 * so its failure is an ordinary refusal. One piece is made at a time.
 */
final class TotalsBody implements Reply.Rest {
  private static final int PIECE_BYTES = 64 << 10;

  /** Rows that come slowly are sent after this many pages of keys. */
  private static final int PAGES_FOR_A_PIECE = 16;

  private final TotalsRequest asked;
  private final TotalsScan.Answer answer;
  private final RowSource rows;
  private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
  private final TotalsFormat format;

  /** Null until the head is written, which waits to see if there is any data. */
  private @Nullable List<String> notes;

  private int pages;
  private boolean hasEnded;

  TotalsBody(TotalsRequest asked, TotalsScan.Answer answer, TotalsFormat.Choice choice) {
    this.asked = asked;
    this.answer = answer;
    rows = answer.rows();
    try {
      format = choice.open(asked, piece);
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
    pages = 0;
    return AsyncLoop.whileTrue(
            () -> hasEnded ? completedFuture(false) : rows.next().thenApply(this::add))
        .thenApply(full -> piece.toByteArray());
  }

  @Override
  public long heldBytes() {
    return rows.heldBytes() + 2L * piece.size();
  }

  /** Whether the piece has room for more. */
  private boolean add(List<GroupRow> found) {
    hasEnded = rows.hasEnded();
    pages++;
    if (found.isEmpty() && !hasEnded) {
      return piece.size() == 0 || pages < PAGES_FOR_A_PIECE;
    }
    try {
      if (notes == null) {
        notes = asked.notes(found.stream().anyMatch(GroupRow::hasEvents));
        format.head(notes, answer.hasMore());
      }
      format.rows(found);
      if (hasEnded) {
        format.end();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return piece.size() < PIECE_BYTES && pages < PAGES_FOR_A_PIECE;
  }
}
