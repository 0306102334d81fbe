package dev.tally.commit;

import dev.tally.bucket.Aggregate;
import dev.tally.store.InputPosition;
import dev.tally.store.KeyGroups;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A checkpoint, which deals its state out to new owners as the job's savepoint format does. */
record ModelCheckpoint(long id, long takenAt, InputPosition source, List<OwnerState> owners) {
  /** A copy that later work cannot change, as serializing would make. */
  static OwnerState freeze(OwnerState state) {
    return new OwnerState(
        state.history(),
        state.position(),
        state.sealed().stream()
            .map(batch -> new SealedBatch(batch.seal(), copy(batch.partials(), KeyGroups.ALL)))
            .toList(),
        copy(state.open(), KeyGroups.ALL));
  }

  OwnerState restore(KeyGroups groups) {
    RunHistory history = new RunHistory(Map.of(), 0);
    InputPosition position = owners.get(0).position();
    Map<Long, BatchSeal> seals = new TreeMap<>();
    Map<Long, List<Partial>> sealed = new TreeMap<>();
    List<Partial> open = new ArrayList<>();
    for (OwnerState owner : owners) {
      history = history.union(owner.history());
      position = position.covering(owner.position());
      open.addAll(copy(owner.open(), groups));
      for (SealedBatch batch : owner.sealed()) {
        long epoch = batch.seal().epoch();
        seals.merge(
            epoch,
            batch.seal(),
            (a, b) -> new BatchSeal(epoch, a.run(), a.position().covering(b.position())));
        for (Partial partial : copy(batch.partials(), groups)) {
          sealed.computeIfAbsent(epoch, unused -> new ArrayList<>()).add(partial);
        }
      }
    }
    List<SealedBatch> batches = new ArrayList<>();
    sealed.forEach((epoch, partials) -> batches.add(new SealedBatch(seals.get(epoch), partials)));
    return new OwnerState(history, position, batches, open);
  }

  private static List<Partial> copy(Collection<Partial> partials, KeyGroups groups) {
    List<Partial> copies = new ArrayList<>();
    for (Partial partial : partials) {
      if (groups.contains(ModelLog.groupOf(partial.window().key()))) {
        Aggregate total = partial.aggregate();
        copies.add(
            new Partial(
                partial.window(),
                Aggregate.ofStored(
                    partial.window().counter().aggregation(),
                    total.value(),
                    total.events(),
                    total.state())));
      }
    }
    return copies;
  }
}
