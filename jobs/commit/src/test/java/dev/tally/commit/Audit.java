package dev.tally.commit;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Bucket;
import dev.tally.bucket.Percentile;
import dev.tally.commit.ModelLog.Event;
import dev.tally.counter.Aggregation;
import dev.tally.store.BucketRow;
import dev.tally.store.InputPosition;
import dev.tally.store.KeyDay;
import dev.tally.store.OwnerProgress;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds the store's rows against the raw events, and throws at the first broken guarantee. */
final class Audit {
  private static final Pattern STRETCH =
      Pattern.compile("Offsets (\\d+) to (\\d+) of events-(\\d)");

  private record Place(KeyDay day, Bucket bucket) {}

  private final Timeline time;
  private final ModelLog log;
  private final ModelStore store;
  private final Set<Event> inDoubt = new HashSet<>();
  private final Map<Place, BucketRow> seen = new HashMap<>();
  private InputPosition checkpointed = InputPosition.START;

  Audit(Timeline time, ModelLog log, ModelStore store) {
    this.time = time;
    this.log = log;
    this.store = store;
    store.onRecord(this::claimed);
  }

  static void require(boolean holds, String fault) {
    if (!holds) {
      throw new AssertionError(fault);
    }
  }

  void checkpointed(InputPosition position) {
    checkpointed = checkpointed.covering(position);
  }

  void restoredFromBackup() {
    seen.clear();
  }

  /** Excuses the events that a recovery names, and no others. */
  void accept(RecoveryPlan plan) {
    for (String doubt : plan.doubts()) {
      Matcher stretch = STRETCH.matcher(doubt);
      if (stretch.find()) {
        inDoubt.addAll(
            log.records(ModelLog.PARTITIONS.get(Integer.parseInt(stretch.group(3))))
                .subList(
                    Integer.parseInt(stretch.group(1)), Integer.parseInt(stretch.group(2)) + 1));
      } else if (doubt.startsWith("The head row is missing")) {
        excuse(plan, event -> true);
      } else if (doubt.startsWith("Counters had just changed")) {
        excuse(plan, event -> event.counterId() >= ModelCounters.STEADY);
      } else if (doubt.startsWith("The backfill of the counter")) {
        excuse(plan, event -> doubt.contains("id " + event.counterId() + " "));
      }
    }
    // A counter that exists at a recovery can no longer backfill, even if it asks for one later.
    if (plan.next().position().lastCounterId() >= ModelCounters.FICKLE) {
      excuse(plan, event -> event.counterId() == ModelCounters.FICKLE);
    }
    // Nor can it catch up on what it had missed while it was deleted.
    if (log.counters().hasBeenAway()) {
      excuse(plan, event -> event.counterId() == ModelCounters.RETURNING);
    }
  }

  private void excuse(RecoveryPlan plan, Predicate<Event> named) {
    ModelLog.PARTITIONS.stream()
        .flatMap(partition -> log.records(partition).stream())
        .filter(event -> event.isBefore(plan.next().position()) && named.test(event))
        .forEach(inDoubt::add);
  }

  /** What a user does: asks how far counting has come, and then reads a day. */
  void read(KeyDay day) {
    InputPosition stored = store.progressNow().stored();
    Map<Bucket, BucketRow> rows = byBucket(store.readNow(day));
    check(day, rows, stored == null ? InputPosition.START : stored);
    log.buckets(day)
        .forEach(
            (bucket, events) -> {
              BucketRow now = rows.get(bucket);
              BucketRow before =
                  now == null
                      ? seen.get(new Place(day, bucket))
                      : seen.put(new Place(day, bucket), now);
              if (before != null) {
                checkNoFall(day, before, now, events);
              }
            });
  }

  /** Every quorum has every event up to the position. */
  void checkAll(InputPosition stored) {
    for (KeyDay day : log.days()) {
      for (int absent = 0; absent < ModelTable.REPLICAS; absent++) {
        check(day, byBucket(store.peek(absent, day)), stored);
      }
    }
  }

  private void claimed(OwnerProgress claim) {
    for (KeyDay day : log.days()) {
      if (claim.groups().contains(ModelLog.groupOf(day.key())) && time.chance(30)) {
        check(day, byBucket(store.peek(store.anyReplica(), day)), claim.position());
      }
    }
  }

  private void checkNoFall(KeyDay day, BucketRow before, BucketRow now, List<Event> events) {
    boolean fell =
        isSum(day)
            ? events.stream().anyMatch(e -> has(before, e) && !has(now, e) && !inDoubt.contains(e))
            : count(now) < count(before) - events.stream().filter(inDoubt::contains).count();
    if (fell) {
      throw fault("G2: a count fell", day, before.bucket());
    }
  }

  private void check(KeyDay day, Map<Bucket, BucketRow> rows, InputPosition claimed) {
    require(rows.isEmpty() || store.lists(day), "A key has rows and is not in the index");
    Map<Bucket, List<Event>> buckets = log.buckets(day);
    require(buckets.keySet().containsAll(rows.keySet()), "G1: a bucket without events has a row");
    boolean whole = log.counters().isWhole(day.counter().id(), claimed);
    Predicate<Event> due = event -> whole && event.isBefore(claimed) && !inDoubt.contains(event);
    buckets.forEach(
        (bucket, events) -> {
          BucketRow row = rows.get(bucket);
          String fault = isSum(day) ? sumFault(row, events, due) : fault(day, row, events, due);
          if (fault != null) {
            throw fault(fault, day, bucket);
          }
        });
  }

  private String sumFault(BucketRow row, List<Event> events, Predicate<Event> due) {
    int counted = 0;
    for (Event event : events) {
      if (has(row, event)) {
        counted++;
        if (!event.isBefore(checkpointed)) {
          return "G2: " + event + " is visible before its checkpoint";
        }
      } else if (row != null && digits(row).testBit(bit(event) + 1)) {
        return "G1: " + event + " counts twice";
      } else if (due.test(event)) {
        return "G1: progress claims " + event + ", which is not stored";
      }
    }
    return row == null || (counted == count(row) && counted == digits(row).bitCount())
        ? null
        : "G1: the value and the number of events disagree";
  }

  private String fault(KeyDay day, BucketRow row, List<Event> events, Predicate<Event> due) {
    List<Event> possible = events.stream().filter(e -> e.isBefore(checkpointed)).toList();
    if (count(row) > possible.size()) {
      return "G1 or G2: more events count than are checkpointed";
    }
    if (count(row) < events.stream().filter(due).count()) {
      return "G1: progress claims more events than are stored";
    }
    return row == null
            || count(row) < possible.size()
            || isRight(row.total(), day.counter().aggregation(), possible)
        ? null
        : "G1: the value is wrong";
  }

  private static boolean isRight(Aggregate total, Aggregation aggregation, List<Event> events) {
    BigDecimal right = value(aggregation, events);
    return aggregation == Aggregation.PERCENTILE
        ? total
                .figure(Percentile.MEDIAN)
                .value()
                .subtract(right)
                .abs()
                .compareTo(right.abs().movePointLeft(2))
            <= 0
        : total.value().compareTo(right) == 0;
  }

  private static BigDecimal value(Aggregation aggregation, List<Event> events) {
    Stream<BigDecimal> values = events.stream().map(Event::value);
    return switch (aggregation) {
      case COUNT, SUM, AVG -> values.reduce(BigDecimal.ZERO, BigDecimal::add);
      case MIN -> values.min(Comparator.naturalOrder()).orElseThrow();
      case MAX -> values.max(Comparator.naturalOrder()).orElseThrow();
      case PERCENTILE -> values.sorted().toList().get((events.size() - 1) / 2);
      case DISTINCT -> BigDecimal.valueOf(values.distinct().count());
      case LATEST ->
          events.stream()
              .max(Comparator.comparingLong(Event::time).thenComparing(Event::value))
              .orElseThrow()
              .value();
    };
  }

  private static Map<Bucket, BucketRow> byBucket(List<BucketRow> rows) {
    Map<Bucket, BucketRow> byBucket = new HashMap<>();
    rows.forEach(row -> byBucket.put(row.bucket(), row));
    return byBucket;
  }

  private static AssertionError fault(String fault, KeyDay day, Bucket bucket) {
    return new AssertionError(
        "%s (%s of key %s, %s)".formatted(fault, day.counter().aggregation(), day.key(), bucket));
  }

  private static boolean isSum(KeyDay day) {
    return day.counter().aggregation() == Aggregation.SUM;
  }

  private static boolean has(BucketRow row, Event event) {
    return row != null && digits(row).testBit(bit(event));
  }

  private static BigInteger digits(BucketRow row) {
    return row.total().value().unscaledValue();
  }

  private static int bit(Event event) {
    return event.value().unscaledValue().getLowestSetBit();
  }

  private static long count(BucketRow row) {
    return row == null ? 0 : row.total().events();
  }
}
