package dev.tally.service.query.scan;

import static dev.tally.service.query.scan.KeyCursor.FIRST_KEYS_PER_QUERY;
import static dev.tally.service.query.scan.KeyCursor.MAX_KEYS_PER_QUERY;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.service.query.read.Fanout;
import dev.tally.service.query.read.Parts;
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

  private static final int QUERIES_AT_ONCE = 16;
  private static final int SHARDS_PER_QUERY = 32;

  /** Some keys in order, and which of them each period lists. It is empty at the end. */
  record Page(List<String> keys, Map<Integer, List<String>> byPeriod) {}

  private final ScanReader reader;
  private final KeySelection selection;
  private final List<KeyCursor> cursors = new ArrayList<>();
  private final long bytesPerCursor;

  /** Those that have a key, by their first. */
  private final Queue<KeyCursor> heads =
      new PriorityQueue<>(Comparator.comparing(KeyCursor::first, KeyRead.ORDER));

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
            USUAL_BYTES / shards - KeyCursor.OWN_BYTES,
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
      String key = heads.element().first();
      page.keys.add(key);
      while (!heads.isEmpty() && heads.element().first().equals(key)) {
        KeyCursor cursor = heads.remove();
        page.byPeriod
            .computeIfAbsent(cursor.period(), period -> new ArrayList<>())
            .add(cursor.take());
        mustRead |= cursor.mustRead();
        if (cursor.hasKey()) {
          heads.add(cursor);
        }
      }
    }
    return page.keys.size() < size && mustRead;
  }

  private CompletableFuture<?> readAhead() {
    // Keys are spread evenly, so when one shard runs dry the others soon will.
    CompletableFuture<?> read =
        unopened.isEmpty() ? read(cursors) : open(unopened.remove().period());
    return read.thenRun(
        () -> {
          mustRead = !unopened.isEmpty();
          if (!mustRead) {
            cursors.removeIf(cursor -> !cursor.hasKey());
            heads.clear();
            heads.addAll(cursors);
          }
        });
  }

  /** Only shards that have a key are kept, so a counter with many periods and few keys is cheap. */
  private CompletableFuture<?> open(int period) {
    List<String> named = selection.namedKeys();
    CompletableFuture<List<List<KeyCursor>>> opened =
        named != null
            ? completedFuture(List.of(List.of(new KeyCursor(period, named))))
            : Fanout.map(shardGroups, QUERIES_AT_ONCE, shards -> open(period, shards));
    return opened.thenAccept(
        groups -> {
          long before = Math.max(maxBytes, USUAL_BYTES);
          for (KeyCursor cursor : groups.stream().flatMap(List::stream).toList()) {
            if (cursor.hasKey()) {
              cursors.add(cursor);
              maxBytes += cursor.maxBytes();
            }
          }
          reader.hold(Math.max(maxBytes, USUAL_BYTES) - before);
        });
  }

  /** One query has all the keys of a small counter, or of one customer. Otherwise it is wasted. */
  private CompletableFuture<List<KeyCursor>> open(int period, List<Integer> shards) {
    return reader
        .keys(firstOf(period, shards, MAX_KEYS_PER_QUERY))
        .thenCompose(
            found -> {
              if (found.size() < MAX_KEYS_PER_QUERY
                  && found.stream().mapToLong(KeyCursor::bytes).sum()
                      <= shards.size() * bytesPerCursor) {
                List<String> wanted =
                    found.stream()
                        .filter(key -> selection.seek(key).equals(key))
                        .sorted(KeyRead.ORDER)
                        .toList();
                return completedFuture(List.of(new KeyCursor(period, wanted)));
              }
              List<KeyCursor> each = new ArrayList<>();
              for (int shard : shards) {
                each.add(
                    new KeyCursor(
                        firstOf(period, List.of(shard), FIRST_KEYS_PER_QUERY), bytesPerCursor));
              }
              return read(each).thenApply(done -> each);
            });
  }

  private KeyRead firstOf(int period, List<Integer> shards, int limit) {
    return new KeyRead(bounds.counterId(), period, shards, bounds.from(), bounds.to(), limit);
  }

  private CompletableFuture<?> read(List<KeyCursor> some) {
    return Fanout.map(
        some.stream().filter(KeyCursor::isWorthReading).toList(),
        QUERIES_AT_ONCE,
        cursor -> cursor.read(reader, selection));
  }
}
