package dev.tally.service.query.read;

import static dev.tally.service.query.MemoryStore.counter;
import static dev.tally.service.query.read.Rig.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bucket.LedgerLine;
import dev.tally.counter.Counter;
import dev.tally.service.http.ClientPresence;
import dev.tally.service.query.scan.LedgerExcerpt;
import dev.tally.service.query.scan.LedgerPlace;
import dev.tally.service.query.scan.LedgerScan;
import dev.tally.store.LedgerBlock;
import dev.tally.store.LedgerPage;
import dev.tally.store.LedgerRead;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the lines of a quarter hour with hundreds of pages cost the service and its lookups. */
class HotLinesTest {
  private static final Counter ITEMS = counter(1, "c", "sum", ", 'itemized': true");
  private static final long QUARTER = NOW - 900;
  private static final int PAGES = 400;
  private static final int SECONDS = 8;

  private final Rig rig = new Rig(64);

  /** Every page has a full block for each of the same seconds, which makes 15 MB. */
  @BeforeEach
  void fill() {
    for (int page = 0; page < PAGES; page++) {
      List<LedgerLine> lines = new ArrayList<>();
      for (long time = QUARTER; time < QUARTER + SECONDS; time++) {
        lines.addAll(
            Collections.nCopies(
                5,
                new LedgerLine(
                    time, time, LedgerLine.Kind.EVENT, "0:" + "x".repeat(950), BigDecimal.ONE)));
      }
      rig.store.commit(ITEMS, "k", lines);
      rig.store.skipLines(ITEMS, "k", QUARTER, LedgerPage.MAX_LINES - lines.size());
    }
  }

  @Test
  void itsQueriesKeepToTheShareOfScansAndALookupPassesThem() {
    rig.store.holding = true;
    var page =
        scan(reader -> LedgerExcerpt.read(reader, "k", QUARTER, NOW, LedgerPlace.START, 1_000));
    int mostAtOnce = 0;
    while (rig.store.lineReads.size() < 50) {
      mostAtOnce = Math.max(mostAtOnce, rig.store.held());
      rig.store.releaseOne();
    }
    var lookup = rig.lastDay(ITEMS, "k");
    rig.store.releaseNewest();

    assertThat(lookup).isCompletedWithValue("16000");
    assertThat(mostAtOnce).isEqualTo(4);
    rig.store.releaseAll();
    assertThat(page.join().lines()).hasSize(1_000);
  }

  /** A block was held from the last query that brought it until its lines were given. */
  @Test
  void itNeverHoldsMoreThanItSays() {
    LedgerScan scan =
        scan(reader ->
                LedgerScan.open(reader, "k", QUARTER, NOW, LedgerPlace.START, Long.MAX_VALUE))
            .join();
    Map<Long, Integer> givenAfter = new HashMap<>();
    while (!scan.hasEnded()) {
      scan.next().join().forEach(line -> givenAfter.put(line.number(), rig.store.lineReads.size()));
    }
    List<LedgerRead> reads = List.copyOf(rig.store.lineReads);
    long[] heldAfter = new long[reads.size()];
    Set<Long> broughtAgain = new HashSet<>();
    for (int read = reads.size() - 1; read >= 0; read--) {
      for (LedgerBlock block : rig.store.lines(reads.get(read)).join()) {
        if (broughtAgain.add(block.last())) {
          IntStream.range(read, givenAfter.get(block.last()))
              .forEach(at -> heldAfter[at] += block.bytes().length);
        }
      }
    }

    assertThat(givenAfter).hasSize(PAGES * SECONDS * 5);
    assertThat(LongStream.of(heldAfter).max().orElseThrow()).isLessThan(scan.heldBytes());
    assertThat(reads).hasSizeLessThan(2 * PAGES * SECONDS);
  }

  private <R> CompletableFuture<R> scan(Function<ScanReader, CompletableFuture<R>> work) {
    return rig.path.scan(ITEMS, Instant.ofEpochSecond(NOW), new ClientPresence(), work);
  }
}
