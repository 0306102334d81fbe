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
import java.util.stream.IntStream;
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
  private static final int SHARDS_PER_QUERY = 32;

  /** A key's string and its place in a queue, beside its characters. */
  private static final int KEY_BYTES = 56;

  /** Some keys in order, and which of them each period lists. It is empty at the end. */
  record Page(List<String> keys, Map<Integer, List<String>> byPeriod) {}

  /** One shard of one period, or all the keys of several. */
  private final class Cursor {
    final int period;
    final Queue<String> keys = new ArrayDeque<>(1);
    long heldBytes;

    /** Null once the shard has no more. */
    @Nullable KeyRead unread;

    Cursor(int period) {
      this.period = period;
    }

    void add(String key) {
      keys.add(key);
      heldBytes += bytes(key);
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
          add(key);
          resumeAt = key + '\0';
        }
      }
      unread = null;
      if (taken < found.size() || taken == read.limit()) {
        long fitting =
            keys.isEmpty() ? MAX_KEYS_PER_QUERY : bytesPerCursor * taken / foundBytes / 2;
        int limit = (int) Math.max(FIRST_KEYS_PER_QUERY, Math.min(fitting, MAX_KEYS_PER_QUERY));
        KeyRead next =
            new KeyRead(read.counterId(), period, read.shards(), resumeAt, read.to(), limit);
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

  /** Where every shard's first query starts and ends. Cursors share its text. */
  private final KeyRead bounds;

  private final List<List<Integer>> shardGroups;

  private long maxBytes;
  private boolean mustRead = true;

  /** It starts after a key, which is empty to start with the first. */
  KeyListing(ScanReader reader, KeySelection selection, List<PeriodRange> periods, String after) {
    this.reader = reader;
    this.selection = selection;
    unopened = new ArrayDeque<>(periods);
    KeyRead all =
        KeyRead.of(reader.counter().id(), 0, List.of(), selection.prefix(), FIRST_KEYS_PER_QUERY);
    bounds = after.isEmpty() ? all : all.after(after);
    shardGroups =
        bounds.isEmpty()
            ? List.of()
            : Parts.of(IntStream.range(0, reader.shards()).boxed().toList(), SHARDS_PER_QUERY);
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
    CompletableFuture<List<List<Cursor>>> opened =
        named != null
            ? completedFuture(List.of(List.of(whole(period, named))))
            : Fanout.map(shardGroups, QUERIES_AT_ONCE, shards -> open(period, shards));
    return opened.thenAccept(
        groups -> {
          long before = Math.max(maxBytes, USUAL_BYTES);
          for (Cursor cursor : groups.stream().flatMap(List::stream).toList()) {
            if (!cursor.keys.isEmpty()) {
              cursors.add(cursor);
              maxBytes += cursor.maxBytes();
            }
          }
          reader.hold(Math.max(maxBytes, USUAL_BYTES) - before);
        });
  }

  /** One query has all the keys of a small counter, or of one customer. Otherwise it is wasted. */
  private CompletableFuture<List<Cursor>> open(int period, List<Integer> shards) {
    return reader
        .keys(firstOf(period, shards, MAX_KEYS_PER_QUERY))
        .thenCompose(
            found -> {
              if (found.size() < MAX_KEYS_PER_QUERY
                  && found.stream().mapToLong(KeyListing::bytes).sum()
                      <= shards.size() * bytesPerCursor) {
                List<String> wanted =
                    found.stream()
                        .filter(key -> selection.seek(key).equals(key))
                        .sorted(KeyRead.ORDER)
                        .toList();
                return completedFuture(List.of(whole(period, wanted)));
              }
              List<Cursor> each = new ArrayList<>();
              for (int shard : shards) {
                Cursor cursor = new Cursor(period);
                cursor.unread = firstOf(period, List.of(shard), FIRST_KEYS_PER_QUERY);
                each.add(cursor);
              }
              return read(each).thenApply(done -> each);
            });
  }

  private KeyRead firstOf(int period, List<Integer> shards, int limit) {
    return new KeyRead(bounds.counterId(), period, shards, bounds.from(), bounds.to(), limit);
  }

  private Cursor whole(int period, List<String> keys) {
    Cursor cursor = new Cursor(period);
    keys.forEach(cursor::add);
    return cursor;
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
