package dev.tally.rollup.dedupe;

import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Bloom filter of the stored ids, which spares most new ids a read of the state. It is in no
 * checkpoint. It is filled by a scan of the state, at the start and again now and then to shed the
 * ids that have expired, and rules nothing out until that scan has ended. Not thread-safe.
 */
final class IdFilter implements AutoCloseable {
  /** With four bits for each id, about one new id in six still has to be looked up. */
  private static final int MOST_IDS_IN_A_WORD = 16;

  /** About 20 ms of a scan. */
  private static final int LEAST_STEP = 20_000;

  /** A longer id counts as several in a step. */
  private static final int CHARS_OF_AN_ID = 256;

  /** How much longer to wait after a scan that found too many ids. */
  private static final int PATIENCE = 4;

  private record Scan(Stream<String> stream, Iterator<String> ids) {}

  private final int wordCount;
  private final Supplier<Stream<String>> storedIds;

  /** Empty until the first id, so that a job without ids has no filter. */
  private long[] words = {};

  private @Nullable Scan scan;
  private boolean whole;
  private long scanned;
  private long addedSinceStep;
  private long addsUntilScan;

  /**
   * {@code storedIds} must give all that the state holds when it is called, whatever comes later.
   */
  IdFilter(long bytes, Supplier<Stream<String>> storedIds) {
    this.wordCount = (int) (bytes / Long.BYTES);
    this.storedIds = storedIds;
  }

  /** False only if the state does not have the id. */
  boolean mayHold(String id) {
    if (words.length == 0) {
      words = new long[wordCount];
      beginScan();
      step();
    }
    long hash = hash(id);
    return !whole || (words[word(hash)] & bits(hash)) == bits(hash);
  }

  /** For each id that is stored, after {@link #mayHold}. */
  void add(String id) {
    set(id);
    addedSinceStep += 1 + id.length() / CHARS_OF_AN_ID;
    addsUntilScan--;
  }

  /** Goes on with a scan, or begins one that is due. It outruns the ids that are added. */
  void step() {
    if (scan == null && addsUntilScan < 0) {
      beginScan();
    }
    for (long left = LEAST_STEP + 2 * addedSinceStep; scan != null && left > 0; left--) {
      if (!scan.ids.hasNext()) {
        whole = true;
        close();
      } else if (++scanned > capacity()) {
        addsUntilScan = PATIENCE * capacity();
        close();
      } else {
        String id = scan.ids.next();
        set(id);
        left -= id.length() / CHARS_OF_AN_ID;
      }
    }
    addedSinceStep = 0;
  }

  private void beginScan() {
    whole = false;
    scanned = 0;
    addsUntilScan = capacity() / 2;
    Arrays.fill(words, 0);
    Stream<String> stream = storedIds.get();
    scan = new Scan(stream, stream.iterator());
  }

  private long capacity() {
    return (long) MOST_IDS_IN_A_WORD * wordCount;
  }

  private void set(String id) {
    long hash = hash(id);
    words[word(hash)] |= bits(hash);
  }

  /** Flink has worked out the text's hash already. Ids that share one only cost a read. */
  private static long hash(String id) {
    long spread = id.hashCode() * 0x9E3779B97F4A7C15L;
    return (spread ^ (spread >>> 32)) * 0x9E3779B97F4A7C15L;
  }

  private int word(long hash) {
    return (int) (((hash >>> 32) * wordCount) >>> 32);
  }

  /** Three bits of one word, so that an id costs one cache miss. */
  private static long bits(long hash) {
    return (1L << ((hash >>> 14) & 63))
        | (1L << ((hash >>> 20) & 63))
        | (1L << ((hash >>> 26) & 63));
  }

  /** Ends a scan that is under way. */
  @Override
  public void close() {
    if (scan != null) {
      scan.stream.close();
      scan = null;
    }
  }
}
