package dev.tally.commit;

import static java.util.Objects.requireNonNull;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Grain;
import dev.tally.store.BucketRow;
import dev.tally.store.KeyDay;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Days of one key and period that a batch writes at once, oldest first. A day's rows always travel
 * together. Confined to the scheduler's thread.
 */
final class Mutation {
  private static final int ROW_BYTES = 40;

  /** Live events touch a day or two. A load of history must not push their keys out. */
  private static final int CACHED_DAYS = 2;

  private static final Comparator<Partial> BY_TIME =
      Comparator.<Partial>comparingLong(partial -> partial.window().quarterStartSecond())
          .thenComparingLong(partial -> partial.window().afterErasure());

  private static final class Day {
    private final KeyDay id;
    private final List<Partial> partials = new ArrayList<>(1);
    private List<BucketRow> folded = List.of();

    /**
     * Set once. A recovery gives up a write that reached one replica. Our first read misses that
     * replica, our write times out, and a second read meets it. Two different rows would then carry
     * one timestamp, and the store would mix their cells.
     */
    private @Nullable DayRows stored;

    Day(KeyDay id) {
      this.id = id;
    }

    long firstSecond() {
      return partials.get(0).window().quarterStartSecond();
    }
  }

  private final List<Day> days;

  private Mutation(List<Day> days) {
    this.days = days;
  }

  /** The fewest mutations for partials of one key and period. It sorts the list. */
  static List<Mutation> of(List<Partial> partials, int maxBytes) {
    partials.sort(BY_TIME);
    List<Day> days = new ArrayList<>(1);
    for (Partial partial : partials) {
      KeyDay id = partial.window().day();
      if (days.isEmpty() || last(days).id.start() != id.start()) {
        days.add(new Day(id));
      }
      last(days).partials.add(partial);
    }
    int maxRows = maxBytes / rowBytes(days.get(0).id);
    List<Mutation> mutations = new ArrayList<>(1);
    int first = 0;
    int rows = 0;
    for (int i = 0; i < days.size(); i++) {
      int mostRows = 1 + 2 * days.get(i).partials.size();
      if (i > first && rows + mostRows > maxRows) {
        mutations.add(new Mutation(days.subList(first, i)));
        first = i;
        rows = 0;
      }
      rows += mostRows;
    }
    mutations.add(new Mutation(days.subList(first, days.size())));
    return mutations;
  }

  /** The most that one of the key's rows takes in a request or an answer. */
  static int rowBytes(KeyDay day) {
    return ROW_BYTES + 3 * day.key().length() + Aggregate.maxBytes(day.counter().aggregation());
  }

  KeyDay newest() {
    return last(days).id;
  }

  List<Mutation> byDay() {
    return days.stream().map(day -> new Mutation(List.of(day))).toList();
  }

  /** Every day leaves the cache, or one that is not put back would stay there with old totals. */
  void takeFrom(RowCache cache) {
    for (Day day : days) {
      DayRows cached = cache.take(day.id);
      if (cached != null && cached.knownFromSecond() <= day.firstSecond()) {
        day.stored = cached;
      }
    }
  }

  /** The days whose stored rows are not known yet. */
  List<KeyDay> unread() {
    List<KeyDay> unread = new ArrayList<>(1);
    for (Day day : days) {
      if (day.stored == null) {
        unread.add(day.id);
      }
    }
    return unread;
  }

  /** Takes all the key's rows from the first unread day to the last. */
  void read(List<BucketRow> rows) {
    List<BucketRow> byTime = new ArrayList<>(rows);
    byTime.sort(Comparator.comparingLong(row -> row.bucket().start()));
    int next = 0;
    for (Day day : days) {
      List<BucketRow> own = new ArrayList<>();
      long end = day.id.start() + Grain.DAY.seconds();
      for (; next < byTime.size() && byTime.get(next).bucket().start() < end; next++) {
        if (byTime.get(next).bucket().start() >= day.id.start()) {
          own.add(byTime.get(next));
        }
      }
      if (day.stored == null) {
        day.stored = new DayRows(day.id.start(), own);
      }
    }
  }

  /**
   * Whether the index is known to hold the key for as long as these days' rows will live. A row
   * proves an entry that lives as long as its own day, so only the newest day's rows count.
   */
  boolean isListed() {
    return !requireNonNull(last(days).stored).rows().isEmpty();
  }

  boolean hasLines() {
    return !days.get(0).partials.get(0).lines().isEmpty();
  }

  /** The lines of the retained days that the stored rows do not count yet. */
  List<LineWrite> lines(long epoch, long nowSecond, int maxBytes) {
    List<LineWrite> writes = new ArrayList<>();
    for (Day day : days) {
      if (day.id.start() >= day.id.counter().retainedFrom(nowSecond)) {
        writes.addAll(
            LineWrite.of(day.id, day.partials, requireNonNull(day.stored), epoch, maxBytes));
      }
    }
    return writes;
  }

  /** Each row as stored + partial. A repeat with the same epoch gives the same rows. */
  List<BucketRow> fold(long epoch, long nowSecond) {
    // A batch waits out a long outage, in which a day's rows expire. The read finds none, and the
    // total would restart from this batch. So the deadline is checked after the read.
    long retainedFrom = newest().counter().retainedFrom(nowSecond);
    List<BucketRow> rows = new ArrayList<>();
    for (Day day : days) {
      day.folded =
          day.id.start() < retainedFrom
              ? List.of()
              : requireNonNull(day.stored).fold(day.partials, epoch);
      rows.addAll(day.folded);
    }
    return rows;
  }

  /** Once the store has acknowledged the last {@link #fold}. */
  void written(RowCache cache, CommitListener listener) {
    int writtenDays = 0;
    int rows = 0;
    for (int i = 0; i < days.size(); i++) {
      Day day = days.get(i);
      writtenDays += day.folded.isEmpty() ? 0 : 1;
      rows += day.folded.size();
      if (i >= days.size() - CACHED_DAYS && !day.folded.isEmpty()) {
        cache.put(day.id, requireNonNull(day.stored).after(day.folded, day.firstSecond()));
      }
    }
    if (rows > 0) {
      listener.keyWritten(writtenDays, rows);
    }
  }

  private static Day last(List<Day> days) {
    return days.get(days.size() - 1);
  }
}
