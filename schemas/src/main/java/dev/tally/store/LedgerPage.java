package dev.tally.store;

import dev.tally.bucket.Grain;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a key's lines. A quarter hour's lines are numbered from 0 as they are stored,
 * and its bucket says how many there are. The first few share their day's page, so a quiet key's
 * day is one read. The others fill pages of the quarter hour's own, so none grows with a key's
 * rate.
 *
 * @param start the first second of the UTC day for page 0, and otherwise of the quarter hour
 */
public record LedgerPage(int counterId, String key, long start, int number) {
  /** For each quarter hour. A day's page then has at most 49,152 lines. */
  private static final int SHARED_LINES = 512;

  /** Under Scylla's warning at 100,000 rows, even if no two lines share a row. */
  public static final int MAX_LINES = 65_536;

  /** The page of the quarter hour's line with that number. */
  public static LedgerPage of(int counterId, String key, long quarter, long line) {
    return numbered(counterId, key, quarter, numberOf(line));
  }

  public static LedgerPage numbered(int counterId, String key, long quarter, int number) {
    return new LedgerPage(counterId, key, number == 0 ? Grain.DAY.floor(quarter) : quarter, number);
  }

  /** Every page of a key's quarter hours with so many lines, made only as it is asked for. */
  public static Iterator<LedgerPage> all(
      int counterId, String key, NavigableMap<Long, Long> lineCounts) {
    Deque<Map.Entry<Long, Long>> quarters = new ArrayDeque<>(lineCounts.entrySet());
    UnaryOperator<@Nullable LedgerPage> next =
        last -> {
          for (; !quarters.isEmpty(); quarters.remove()) {
            long quarter = quarters.element().getKey();
            if (last == null || last.start < Grain.DAY.floor(quarter)) {
              return numbered(counterId, key, quarter, 0);
            }
            int number = last.start == quarter ? last.number + 1 : 1;
            if (number <= numberOf(quarters.element().getValue() - 1)) {
              return numbered(counterId, key, quarter, number);
            }
          }
          return null;
        };
    return Stream.iterate(next.apply(null), Objects::nonNull, next).iterator();
  }

  /** A quarter hour with n lines has the pages from 0 to that of line n - 1. */
  public static int numberOf(long line) {
    return line < SHARED_LINES ? 0 : Math.toIntExact(1 + (line - SHARED_LINES) / MAX_LINES);
  }
}
