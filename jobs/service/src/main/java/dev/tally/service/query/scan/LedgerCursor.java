package dev.tally.service.query.scan;

import static java.util.Objects.requireNonNull;

import dev.tally.service.query.read.ScanReader;
import dev.tally.store.LedgerBlock;
import dev.tally.store.LedgerPage;
import dev.tally.store.LedgerRead;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link LedgerMerge} has read ahead in one page. It can give up its blocks at any time, and
 * then keeps only the place of the first. It is used by one thread at a time.
 */
final class LedgerCursor {
  /**
   * The pages that share a second belong to one quarter hour, and each has a run of its numbers.
   */
  static final Comparator<LedgerCursor> ORDER =
      Comparator.comparingLong(LedgerCursor::time).thenComparingInt(cursor -> cursor.page.number());

  /** Its own objects. */
  static final int OWN_BYTES = 256;

  static final int MAX_BLOCKS_PER_QUERY = 256;

  /** A block's objects, beside its stored bytes. */
  private static final long BLOCK_BYTES = 56;

  private final LedgerPage page;
  private final long toTime;
  private final Deque<LedgerBlock> blocks = new ArrayDeque<>(1);
  private long heldBytes;

  /** No block that is not held lies before it. Null if there is none. */
  private @Nullable LedgerPlace unread;

  private int blocksPerQuery;

  /** Whether the last query's answer was all kept, so that the next may ask for more. */
  private boolean hadRoom;

  /** {@code from} is not before the page's start, and {@code toTime} not after its end. */
  LedgerCursor(LedgerPage page, LedgerPlace from, long toTime, int firstBlocks) {
    this.page = page;
    this.toTime = toTime;
    LedgerPlace first =
        page.number() < LedgerPage.numberOf(from.number())
            ? new LedgerPlace(from.time() + 1, 0)
            : from;
    unread = first.time() < toTime ? first : null;
    blocksPerQuery = firstBlocks;
  }

  /** The second of its next block, or an earlier one if that is not known. */
  long time() {
    return hasBlock() ? blocks.getFirst().time() : requireNonNull(unread).time();
  }

  boolean hasBlock() {
    return !blocks.isEmpty();
  }

  boolean hasEnded() {
    return !hasBlock() && unread == null;
  }

  /** False if it has blocks left, or had no room for even one. */
  boolean isWorthReading() {
    return !hasBlock() && blocksPerQuery > 0;
  }

  LedgerBlock take() {
    heldBytes -= bytes(blocks.getFirst());
    return blocks.removeFirst();
  }

  /** Makes one query, and keeps what fits in so many bytes. It must have no block. */
  CompletableFuture<Void> read(ScanReader reader, long allowedBytes) {
    LedgerPlace from = requireNonNull(unread);
    int limit =
        Math.max(1, Math.min(MAX_BLOCKS_PER_QUERY, hadRoom ? 2 * blocksPerQuery : blocksPerQuery));
    return reader
        .lines(new LedgerRead(page, from.time(), from.number(), toTime, limit))
        .thenAccept(
            found -> {
              for (LedgerBlock block : found) {
                blocks.addLast(block);
                heldBytes += bytes(block);
              }
              unread =
                  found.size() < limit
                      ? null
                      : new LedgerPlace(blocks.getLast().time(), blocks.getLast().last() + 1);
              blocksPerQuery = limit;
              hadRoom = true;
              trimTo(allowedBytes);
            });
  }

  /** Drops its last blocks until the rest fit, and asks for as many fewer in the next query. */
  void trimTo(long allowedBytes) {
    while (hasBlock() && heldBytes > allowedBytes) {
      LedgerBlock dropped = blocks.removeLast();
      heldBytes -= bytes(dropped);
      unread = new LedgerPlace(dropped.time(), dropped.last());
      blocksPerQuery--;
      hadRoom = false;
    }
  }

  private static long bytes(LedgerBlock block) {
    return BLOCK_BYTES + block.bytes().length;
  }
}
