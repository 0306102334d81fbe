package dev.tally.service.query.scan;

import static java.util.Objects.requireNonNull;

import dev.tally.service.query.read.ScanReader;
import dev.tally.store.KeyRead;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link KeyListing} has read ahead in one shard of one period, or all the keys of several.
 * It is used by one thread at a time.
 */
final class KeyCursor {
  /** Its own objects, and the key that it reads on from. */
  static final int OWN_BYTES = 256;

  static final int FIRST_KEYS_PER_QUERY = 16;
  static final int MAX_KEYS_PER_QUERY = 256;

  /** A key's string and its place in a queue, beside its characters. */
  private static final int KEY_BYTES = 56;

  private final int period;
  private final long allowedBytes;
  private final Queue<String> keys = new ArrayDeque<>(1);
  private long heldBytes;

  /** Null once the shard has no more. */
  private @Nullable KeyRead unread;

  /** Of a shard, which it reads ahead in by about so many bytes. */
  KeyCursor(KeyRead first, long allowedBytes) {
    period = first.period();
    this.allowedBytes = allowedBytes;
    unread = first;
  }

  /** Of keys that are all known, and in order. */
  KeyCursor(int period, List<String> all) {
    this.period = period;
    allowedBytes = 0;
    all.forEach(this::add);
  }

  static long bytes(String key) {
    return KEY_BYTES + 2L * key.length();
  }

  int period() {
    return period;
  }

  boolean hasKey() {
    return !keys.isEmpty();
  }

  String first() {
    return keys.element();
  }

  String take() {
    heldBytes -= bytes(first());
    return keys.remove();
  }

  /** The most that it will hold from now on. */
  long maxBytes() {
    return OWN_BYTES + (unread == null ? heldBytes : Math.max(heldBytes, allowedBytes));
  }

  boolean mustRead() {
    return keys.isEmpty() && unread != null;
  }

  boolean isWorthReading() {
    return unread != null && heldBytes <= allowedBytes / 2;
  }

  /** Reads on until it has a wanted key, or the shard ends. */
  CompletableFuture<Boolean> read(ScanReader reader, KeySelection selection) {
    return AsyncLoop.whileTrue(
        () -> {
          KeyRead read = requireNonNull(unread);
          return reader.keys(read).thenApply(found -> keep(read, found, selection));
        });
  }

  /** Keeps what is wanted and fits, and says whether to read again at once. */
  private boolean keep(KeyRead read, List<String> found, KeySelection selection) {
    String resumeAt = read.from();
    long foundBytes = 0;
    int taken = 0;
    for (; taken < found.size() && (keys.isEmpty() || heldBytes < allowedBytes); taken++) {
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
      long fitting = keys.isEmpty() ? MAX_KEYS_PER_QUERY : allowedBytes * taken / foundBytes / 2;
      int limit = (int) Math.max(FIRST_KEYS_PER_QUERY, Math.min(fitting, MAX_KEYS_PER_QUERY));
      KeyRead next =
          new KeyRead(read.counterId(), period, read.shards(), resumeAt, read.to(), limit);
      unread = next.isEmpty() ? null : next;
    }
    return mustRead();
  }

  private void add(String key) {
    keys.add(key);
    heldBytes += bytes(key);
  }
}
