package dev.tally.commit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.tally.bucket.Grain;
import dev.tally.store.BucketRow;
import dev.tally.store.CommitStore;
import dev.tally.store.DaysRead;
import dev.tally.store.KeyDay;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The steps that commit some keys of one shard of the index: read what is not cached, list the new
 * keys, and write lines and rows. The store charges by the request, so keys share the reads and the
 * listing, and a key's days share the write. Confined to the scheduler's thread.
 */
final class ShardWriter {
  private static final int ROWS_IN_A_DAY = 96 + 24 + 1;

  /** A read that could bring more counts as several requests, in the store and in memory. */
  private static final int ROWS_OF_A_REQUEST = 4 * ROWS_IN_A_DAY;

  private record Shard(int counterId, int period, int number) {}

  private final CommitContext context;
  private final long epoch;
  private final List<List<Partial>> keys;
  private final List<Mutation> unlisted = new ArrayList<>();
  private int readsLeft;

  private ShardWriter(CommitContext context, long epoch, List<List<Partial>> keys) {
    this.context = context;
    this.epoch = epoch;
    this.keys = keys;
  }

  /** Writers that together commit the batch. */
  static Deque<ShardWriter> split(SealedBatch batch, CommitContext context) {
    Map<Shard, Map<String, List<Partial>>> shards = new LinkedHashMap<>();
    for (Partial partial : batch.partials()) {
      WindowKey window = partial.window();
      Shard shard =
          new Shard(
              window.counter().id(),
              window.counter().period(window.quarterStartSecond()),
              context.store().indexShard(window.key()));
      shards
          .computeIfAbsent(shard, unused -> new LinkedHashMap<>())
          .computeIfAbsent(window.key(), unused -> new ArrayList<>(1))
          .add(partial);
    }
    Deque<ShardWriter> writers = new ArrayDeque<>();
    for (Map<String, List<Partial>> shard : shards.values()) {
      for (var keys : inParts(List.copyOf(shard.values()), CommitStore.MAX_KEYS)) {
        writers.add(new ShardWriter(context, batch.seal().epoch(), keys));
      }
    }
    return writers;
  }

  /** The steps that wait for no other. */
  List<StoreStep<?>> begin() {
    List<Mutation> mutations = new ArrayList<>();
    for (List<Partial> partials : keys) {
      mutations.addAll(Mutation.of(partials, context.limits().mutationBytes()));
    }
    mutations.forEach(mutation -> mutation.takeFrom(context.cache()));
    return advance(mutations);
  }

  /** Takes each mutation to its next step. */
  private List<StoreStep<?>> advance(List<Mutation> mutations) {
    List<StoreStep<?>> steps = new ArrayList<>();
    Map<Long, List<Mutation>> byUnreadDay = new LinkedHashMap<>();
    for (Mutation mutation : mutations) {
      List<KeyDay> unread = mutation.unread();
      if (unread.size() > 1) {
        steps.add(readDays(mutation, unread));
      } else if (unread.size() == 1) {
        byUnreadDay.computeIfAbsent(unread.get(0).start(), day -> new ArrayList<>()).add(mutation);
      } else if (mutation.isListed()) {
        steps.addAll(write(mutation));
      } else {
        unlisted.add(mutation);
      }
    }
    byUnreadDay.forEach((day, sharers) -> steps.addAll(readKeys(sharers, day)));
    if (readsLeft == 0) {
      inParts(List.copyOf(unlisted), CommitStore.MAX_KEYS).forEach(part -> steps.add(list(part)));
      unlisted.clear();
    }
    return steps;
  }

  /** One day of many keys. Each read has room for every row that its keys could have. */
  private List<StoreStep<?>> readKeys(List<Mutation> mutations, long day) {
    int rowBytes = mutations.stream().mapToInt(m -> Mutation.rowBytes(m.newest())).max().orElse(1);
    int keysInARead = Math.max(1, context.limits().readBytes() / rowBytes / ROWS_IN_A_DAY);
    List<StoreStep<?>> steps = new ArrayList<>();
    for (List<Mutation> part : inParts(mutations, keysInARead)) {
      steps.add(read(part, day, day, part.size() * ROWS_IN_A_DAY));
    }
    return steps;
  }

  /**
   * Many days of one key, as one slice. The days between them come too, so it stops at what reads
   * of single days could have brought.
   */
  private StoreStep<?> readDays(Mutation mutation, List<KeyDay> days) {
    int rowsThatFit = context.limits().readBytes() / Mutation.rowBytes(mutation.newest());
    int rows = Math.min(rowsThatFit, days.size() * ROWS_IN_A_DAY);
    return read(List.of(mutation), days.get(0).start(), days.get(days.size() - 1).start(), rows);
  }

  /** It asks for one row more than it has room for, which shows an answer that was cut short. */
  private StoreStep<?> read(List<Mutation> mutations, long firstDay, long lastDay, int rows) {
    readsLeft++;
    int limit = rows + 1;
    DaysRead read =
        new DaysRead(
            mutations.get(0).newest().counter(),
            mutations.stream().map(mutation -> mutation.newest().key()).toList(),
            firstDay,
            lastDay + Grain.DAY.seconds(),
            limit);
    return new StoreStep<>(
        1 + (rows - 1) / ROWS_OF_A_REQUEST,
        () -> context.store().read(read),
        found -> {
          readsLeft--;
          context
              .listener()
              .keysRead(
                  mutations.size(),
                  mutations.stream().mapToInt(each -> each.unread().size()).sum());
          // The answer ends at the limit, before a row that we add to. That row would be taken for
          // absent, and its total would restart. So each day is read and written by itself.
          if (lastDay > firstDay && found.values().stream().mapToInt(List::size).sum() >= limit) {
            return advance(mutations.get(0).byDay());
          }
          mutations.forEach(each -> each.read(found.getOrDefault(each.newest().key(), List.of())));
          return advance(mutations);
        });
  }

  /** Were the rows first and the task died, its successor would find them and list nothing. */
  private StoreStep<?> list(List<Mutation> mutations) {
    List<KeyDay> newest = mutations.stream().map(Mutation::newest).toList();
    return new StoreStep<>(
        1,
        () -> context.store().index(newest, epoch, context.nowSecond()),
        listed -> mutations.stream().flatMap(mutation -> write(mutation).stream()).toList());
  }

  /**
   * Were the rows first and the task died, its successor would find them at its epoch, and take the
   * lines for written. A reader would also see a total without its lines.
   */
  private List<StoreStep<?>> write(Mutation mutation) {
    if (!mutation.hasLines()) {
      return List.of(writeRows(mutation));
    }
    List<Supplier<CompletableFuture<Void>>> writes = new ArrayList<>();
    for (LineWrite write :
        mutation.lines(epoch, context.nowSecond(), context.limits().mutationBytes())) {
      long day = Grain.DAY.floor(write.page().start());
      writes.add(
          () ->
              context
                  .store()
                  .writeLines(
                      write.page(),
                      write.blocks(),
                      epoch,
                      mutation.newest().counter().timeToLive(day, context.nowSecond())));
    }
    return StoreStep.allThen(writes, () -> List.of(writeRows(mutation)));
  }

  private StoreStep<?> writeRows(Mutation mutation) {
    return new StoreStep<>(
        1,
        () -> send(mutation),
        acknowledged -> {
          mutation.written(context.cache(), context.listener());
          return List.of();
        });
  }

  private CompletableFuture<Void> send(Mutation mutation) {
    long nowSecond = context.nowSecond();
    List<BucketRow> rows = mutation.fold(epoch, nowSecond);
    KeyDay newest = mutation.newest();
    return rows.isEmpty()
        ? completedFuture(null)
        : context.store().write(newest.counter(), newest.key(), rows, epoch, nowSecond);
  }

  static <T> List<List<T>> inParts(List<T> all, int most) {
    List<List<T>> parts = new ArrayList<>();
    for (int first = 0; first < all.size(); first += most) {
      parts.add(all.subList(first, Math.min(all.size(), first + most)));
    }
    return parts;
  }
}
