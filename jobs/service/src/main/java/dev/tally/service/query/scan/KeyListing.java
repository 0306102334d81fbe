package dev.tally.service.query.scan;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.service.query.read.Fanout;
import dev.tally.service.query.read.PeriodRange;
import dev.tally.service.query.read.ScanReader;
import dev.tally.store.KeyRead;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A counter's wanted keys in order, each once, merged from the shards of its periods. It reads
 * ahead in each shard by a bounded number of bytes. One call of {@link #next} must complete before
 * another begins.
 */
final class KeyListing {
  /** Part of what every scan is admitted with. More is held by name. */
  private static final long USUAL_BYTES = 2 << 20;

  /** Many periods get more, so that a query still brings keys that can be kept. */
  private static final long MOST_BYTES = 12 << 20;

  private static final long WANTED_BYTES_PER_CURSOR = 2 << 10;

  /** A cursor's own objects, and the key that it reads on from. */
  private static final int CURSOR_BYTES = 256;

  private static final int FIRST_KEYS_PER_QUERY = 16;
  private static final int MAX_KEYS_PER_QUERY = 256;
  private static final int QUERIES_AT_ONCE = 16;

  /** A key's string and its place in a queue, beside its characters. */
  private static final int KEY_BYTES = 56;

  /** Some keys in order, and which of them each period lists. It is empty at the end. */
  record Page(List<String> keys, Map<Integer, List<String>> byPeriod) {}

  /** One shard of one period. */
  private final class Cursor {
    final int period;
    final Queue<String> keys = new ArrayDeque<>(1);
    long heldBytes;

    /** Null once the shard has no more. */
    @Nullable KeyRead unread;

    Cursor(int period) {
      this.period = period;
    }

    String take() {
      heldBytes -= bytes(keys.element());
      return keys.remove();
    }

    /** The most that it will hold from now on. */
    long maxBytes() {
      return CURSOR_BYTES + (unread == null ? heldBytes : Math.max(heldBytes, bytesPerCursor));
    }

    boolean mustRead() {
      return keys.isEmpty() && unread != null;
    }

    CompletableFuture<Boolean> readOnce() {
      KeyRead read = requireNonNull(unread);
      return reader.keys(read).thenApply(found -> keep(read, found));
    }

    /** Keeps what is wanted and fits, and says whether to read again at once. */
    private boolean keep(KeyRead read, List<String> found) {
      String resumeAt = read.from();
      long foundBytes = 0;
      int taken = 0;
      for (; taken < found.size() && (keys.isEmpty() || heldBytes < bytesPerCursor); taken++) {
        String key = found.get(taken);
        foundBytes += bytes(key);
        resumeAt = selection.seek(key);
        if (resumeAt.equals(key)) {
          keys.add(key);
          heldBytes += bytes(key);
          resumeAt = key + '\0';
        }
      }
      unread = null;
      if (taken < found.size() || taken == read.limit()) {
        long fitting =
            keys.isEmpty() ? MAX_KEYS_PER_QUERY : bytesPerCursor * taken / foundBytes / 2;
        int limit = (int) Math.max(FIRST_KEYS_PER_QUERY, Math.min(fitting, MAX_KEYS_PER_QUERY));
        KeyRead next =
            new KeyRead(read.counterId(), period, read.shard(), resumeAt, read.to(), limit);
        unread = next.isEmpty() ? null : next;
      }
      return mustRead();
    }
  }

  private final ScanReader reader;
  private final KeySelection selection;
  private final List<Cursor> cursors = new ArrayList<>();
  private final long bytesPerCursor;

  /** Those that have a key, by their first. */
  private final Queue<Cursor> heads =
      new PriorityQueue<>(Comparator.comparing(cursor -> cursor.keys.element(), KeyRead.ORDER));

  private final Queue<PeriodRange> unopened;

  /** The bounds of a shard's first query, which all cursors share. */
  private final KeyRead first;

  private long maxBytes;
  private boolean mustRead = true;

  /** It starts after a key, which is empty to start with the first. */
  KeyListing(ScanReader reader, KeySelection selection, List<PeriodRange> periods, String after) {
    this.reader = reader;
    this.selection = selection;
    unopened = new ArrayDeque<>(periods);
    KeyRead all = KeyRead.of(reader.counter().id(), 0, 0, selection.prefix(), FIRST_KEYS_PER_QUERY);
    first = after.isEmpty() ? all : all.after(after);
    int shards = Math.max(1, periods.size()) * reader.shards();
    bytesPerCursor =
        Math.max(
            USUAL_BYTES / shards - CURSOR_BYTES,
            Math.min(WANTED_BYTES_PER_CURSOR, MOST_BYTES / shards));
  }

  /** Roughly the most heap that it holds, once it has given a page. */
  long maxBytes() {
    return maxBytes;
  }

  /** So many further keys, or fewer at the end. */
  CompletableFuture<Page> next(int size) {
    Page page = new Page(new ArrayList<>(), new HashMap<>());
    return AsyncLoop.whileTrue(
            () ->
                mustRead ? readAhead().thenApply(done -> true) : completedFuture(fill(page, size)))
        .thenApply(done -> page);
  }

  /** Whether the page needs more, and a shard has to be read before the next key is known. */
  private boolean fill(Page page, int size) {
    while (page.keys.size() < size && !mustRead && !heads.isEmpty()) {
      String key = heads.element().keys.element();
      page.keys.add(key);
      while (!heads.isEmpty() && heads.element().keys.element().equals(key)) {
        Cursor cursor = heads.remove();
        page.byPeriod
            .computeIfAbsent(cursor.period, period -> new ArrayList<>())
            .add(cursor.take());
        mustRead |= cursor.mustRead();
        if (!cursor.keys.isEmpty()) {
          heads.add(cursor);
        }
      }
    }
    return page.keys.size() < size && mustRead;
  }

  private CompletableFuture<?> readAhead() {
    // Keys are spread evenly, so when one shard runs dry the others soon will.
    CompletableFuture<?> read =
        unopened.isEmpty()
            ? read(cursors.stream().filter(one -> one.heldBytes <= bytesPerCursor / 2).toList())
            : open(unopened.remove().period());
    return read.thenRun(
        () -> {
          mustRead = !unopened.isEmpty();
          if (!mustRead) {
            cursors.removeIf(cursor -> cursor.keys.isEmpty());
            heads.clear();
            heads.addAll(cursors);
          }
        });
  }

  /** Only shards that have a key are kept, so a counter with many periods and few keys is cheap. */
  private CompletableFuture<?> open(int period) {
    List<String> named = selection.namedKeys();
    List<Cursor> opened = new ArrayList<>();
    if (named != null) {
      opened.add(new Cursor(period));
      opened.get(0).keys.addAll(named);
    }
    for (int shard = 0; named == null && !first.isEmpty() && shard < reader.shards(); shard++) {
      opened.add(new Cursor(period));
      opened.get(shard).unread =
          new KeyRead(first.counterId(), period, shard, first.from(), first.to(), first.limit());
    }
    return read(opened)
        .thenRun(
            () -> {
              opened.removeIf(cursor -> cursor.keys.isEmpty());
              cursors.addAll(opened);
              long before = Math.max(maxBytes, USUAL_BYTES);
              maxBytes += opened.stream().mapToLong(Cursor::maxBytes).sum();
              reader.hold(Math.max(maxBytes, USUAL_BYTES) - before);
            });
  }

  private CompletableFuture<?> read(List<Cursor> some) {
    return Fanout.map(
        some.stream().filter(cursor -> cursor.unread != null).toList(),
        QUERIES_AT_ONCE,
        cursor -> AsyncLoop.whileTrue(cursor::readOnce));
  }

  private static long bytes(String key) {
    return KEY_BYTES + 2L * key.length();
  }
}
