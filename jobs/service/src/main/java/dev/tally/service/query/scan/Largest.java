package dev.tally.service.query.scan;

import static java.util.Objects.requireNonNull;

import dev.tally.service.query.read.ScanReader;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The rows with the largest values. Of equal ones, the first that was offered wins. */
final class Largest {
  private record Entry(GroupRow row, long arrival) {}

  private static final Comparator<Entry> BEST_FIRST =
      Comparator.comparing(
              (Entry entry) -> entry.row.figure().value(),
              Comparator.nullsLast(Comparator.reverseOrder()))
          .thenComparingLong(Entry::arrival);

  private final ScanReader reader;
  private final int limit;
  private final NavigableSet<Entry> best = new TreeSet<>(BEST_FIRST);
  private long offered;

  Largest(ScanReader reader, int limit) {
    this.reader = reader;
    this.limit = limit;
  }

  void offer(GroupRow row) {
    Entry entry = new Entry(row, offered++);
    if (best.size() == limit) {
      if (BEST_FIRST.compare(entry, best.last()) > 0) {
        return;
      }
      reader.hold(-requireNonNull(best.pollLast()).row.bytes());
    }
    reader.hold(row.bytes());
    best.add(entry);
  }

  /** Largest first. */
  List<GroupRow> rows() {
    return best.stream().map(Entry::row).toList();
  }

  boolean hasLeftOut() {
    return offered > limit;
  }
}
