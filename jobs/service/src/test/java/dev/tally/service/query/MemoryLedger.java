package dev.tally.service.query;

import dev.tally.bucket.Grain;
import dev.tally.bucket.LedgerLine;
import dev.tally.store.LedgerBlock;
import dev.tally.store.LedgerPage;
import dev.tally.store.LedgerRead;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The table of lines, in memory. Not thread-safe. */
final class MemoryLedger {
  private record Quarter(int counterId, String key, long start) {}

  private static final Comparator<LedgerBlock> ORDER =
      Comparator.comparingLong(LedgerBlock::time).thenComparingLong(LedgerBlock::last);

  private final Map<Quarter, Long> written = new HashMap<>();
  private final Map<LedgerPage, NavigableSet<LedgerBlock>> pages = new HashMap<>();

  /** Numbers each quarter hour's lines in the order given. */
  void append(int counterId, String key, List<LedgerLine> lines) {
    for (int taken = 0; taken < lines.size(); ) {
      Quarter quarter = new Quarter(counterId, key, Grain.QUARTER.floor(lines.get(taken).time()));
      long first = written.getOrDefault(quarter, 0L);
      LedgerBlock block = LedgerBlock.first(lines.subList(taken, lines.size()), first);
      pages
          .computeIfAbsent(
              LedgerPage.of(counterId, key, quarter.start(), first), page -> new TreeSet<>(ORDER))
          .add(block);
      written.put(quarter, block.last() + 1);
      taken += (int) (block.last() + 1 - first);
    }
  }

  /** Passes over so many numbers of a quarter hour, to reach its later pages with few lines. */
  void skip(int counterId, String key, long quarter, long numbers) {
    written.merge(new Quarter(counterId, key, quarter), numbers, Long::sum);
  }

  List<LedgerBlock> read(LedgerRead read) {
    return pages
        .getOrDefault(read.page(), new TreeSet<>(ORDER))
        .tailSet(new LedgerBlock(read.fromTime(), read.fromLine(), new byte[0]))
        .stream()
        .takeWhile(block -> block.time() < read.toTime())
        .limit(read.limit())
        .toList();
  }
}
