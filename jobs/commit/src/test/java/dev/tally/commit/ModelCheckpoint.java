package dev.tally.commit;

import dev.tally.bucket.Aggregate;
import dev.tally.store.KeyGroups;
import dev.tally.store.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A checkpoint, which deals its state out to new owners as the job's savepoint format does. */
record ModelCheckpoint(long id, long takenAt, Position source, List<OwnerState> owners) {
  /** A copy that later work cannot change, as serializing would make. */
  static OwnerState freeze(OwnerState state) {
    return new OwnerState(
        state.history(),
        state.position(),
        state.sealed().stream()
            .map(batch -> new Batch(batch.seal(), copy(batch.partials(), KeyGroups.ALL)))
            .toList(),
        copy(state.open(), KeyGroups.ALL));
  }

  OwnerState restore(KeyGroups groups) {
    History history = new History(Map.of(), 0);
    Position position = owners.get(0).position();
    Map<Long, Seal> seals = new TreeMap<>();
    Map<Long, List<Partial>> sealed = new TreeMap<>();
    List<Partial> open = new ArrayList<>();
    for (OwnerState owner : owners) {
      history = history.union(owner.history());
      position = position.covering(owner.position());
      open.addAll(copy(owner.open(), groups));
      for (Batch batch : owner.sealed()) {
        long epoch = batch.seal().epoch();
        seals.merge(
            epoch,
            batch.seal(),
            (a, b) -> new Seal(epoch, a.run(), a.position().covering(b.position())));
        for (Partial partial : copy(batch.partials(), groups)) {
          sealed.computeIfAbsent(epoch, unused -> new ArrayList<>()).add(partial);
        }
      }
    }
    List<Batch> batches = new ArrayList<>();
    sealed.forEach((epoch, partials) -> batches.add(new Batch(seals.get(epoch), partials)));
    return new OwnerState(history, position, batches, open);
  }

  private static List<Partial> copy(Collection<Partial> partials, KeyGroups groups) {
    List<Partial> copies = new ArrayList<>();
    for (Partial partial : partials) {
      if (groups.contains(ModelLog.groupOf(partial.cell().key()))) {
        Aggregate total = partial.aggregate();
        copies.add(
            new Partial(
                partial.cell(),
                Aggregate.ofStored(
                    partial.cell().counter().aggregation(),
                    total.value(),
                    total.events(),
                    total.state())));
      }
    }
    return copies;
  }
}
