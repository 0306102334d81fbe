package dev.tally.cdc;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.json.InvalidInput;
import dev.tally.mysql.CounterRow;
import dev.tally.mysql.PurgeRequest;
import dev.tally.mysql.TableChange;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides which records bring the topic in line with the table. After every single record the
 * counters in force are free of conflicts, so a reader or a crash may stop anywhere.
 *
 * <p>It alone decides between a kept counter's restore and its purge. A record that is deleted and
 * not kept is final, and only such a one is erased, so the two cannot race.
 */
final class Reconciler {
  /**
   * What a row would put in force, unless it conflicts with a counter that is.
   *
   * @param error why the row is invalid, if the definition is a kept counter's last valid one
   */
  private record Candidate(CounterRow row, CounterDefinition definition, @Nullable String error) {}

  private final Duration keepDeleted;
  private final InstantSource clock;
  private final Map<Integer, CounterRecord> topic = new TreeMap<>();
  private final Map<Integer, CounterDefinition> inForce = new TreeMap<>();
  private final Map<String, Integer> idByName = new HashMap<>();
  private final Map<Integer, CounterRow> refused = new TreeMap<>();
  private final List<CounterRecord> decided = new ArrayList<>();
  private final List<Candidate> turnedDown = new ArrayList<>();

  Reconciler(Catalog catalog, Duration keepDeleted, InstantSource clock) {
    // Any record for that id would replace what it says, and any newcomer might conflict with it.
    if (catalog.notUnderstood() != null) {
      throw new IllegalStateException(catalog.notUnderstood() + " Run that release's config job.");
    }
    this.keepDeleted = keepDeleted;
    this.clock = clock;
    catalog.entries().forEach(entry -> remember(entry.record()));
  }

  /** The records to append, in order. The first change must be the whole table. */
  List<CounterRecord> apply(TableChange change) {
    if (change.equals(TableChange.NONE) && expired().isEmpty()) {
      return List.of();
    }
    decided.clear();
    turnedDown.clear();
    Map<Integer, CounterRow> rows = new TreeMap<>(change.whole() ? Map.of() : refused);
    refused.clear();
    change.deletedIds().forEach(rows::remove);
    change.rows().forEach(row -> rows.put(row.id(), row));
    Map<Integer, Long> purges = openPurges(change);

    // Deletes, then edits, then new counters: each step may free what the next one wants.
    for (int id : List.copyOf(change.whole() ? topic.keySet() : change.deletedIds())) {
      if (!rows.containsKey(id) && topic.containsKey(id)) {
        delete(id, purges.containsKey(id));
      }
    }
    Map<Integer, Candidate> edits = new TreeMap<>();
    List<Candidate> newcomers = new ArrayList<>();
    for (CounterRow row : rows.values()) {
      // As after a TRUNCATE that this job never saw.
      if (inForce.containsKey(row.id()) && row.isStrangerTo(last(row.id()))) {
        delete(row.id(), purges.containsKey(row.id()));
      }
      if (isShutOut(row)) {
        continue;
      }
      try {
        Candidate candidate = new Candidate(row, validate(row), null);
        if (inForce.containsKey(row.id())) {
          edits.put(row.id(), candidate);
        } else {
          newcomers.add(candidate);
        }
      } catch (InvalidInput e) {
        CounterRecord last = last(row.id());
        if (last.isKept() && last.definition() != null) {
          newcomers.add(new Candidate(row, last.definition(), e.getMessage()));
        } else {
          refuse(row, e.getMessage());
        }
      }
    }
    while (!edits.isEmpty()) {
      edit(edits.keySet().iterator().next(), edits, new ArrayList<>());
    }
    newcomers.sort(byClaim());
    newcomers.forEach(this::offer);
    // Refused once all are in force, so that the rival named is the one that a restart would name.
    for (Candidate candidate : turnedDown) {
      String objection = Objects.requireNonNull(objectionTo(candidate));
      refuse(candidate.row, TakenIdReason.withDeadline(objection, last(candidate.row.id())));
    }

    // After the rows, so that one which came back while this job was down is in time.
    purges.forEach(this::purge);
    expired().forEach(record -> publish(record.purged()));
    rows.values().stream()
        .filter(this::isShutOut)
        .forEach(row -> refuse(row, TakenIdReason.of(row, last(row.id()), topic.values())));
    return List.copyOf(decided);
  }

  long countInForce() {
    return inForce.size();
  }

  long countInvalid() {
    return refused.size();
  }

  /** The tokens of the requests that hold, by counter id. */
  private Map<Integer, Long> openPurges(TableChange change) {
    Map<Integer, Long> tokens = new TreeMap<>();
    for (PurgeRequest request : change.purges()) {
      int id = request.counterId();
      boolean deletedWhilePending =
          request.countingSince() == 0 && change.deletedIds().contains(id);
      if (topic.containsKey(id) && (deletedWhilePending || request.isOpenFor(last(id)))) {
        tokens.put(id, request.token());
      }
    }
    return tokens;
  }

  private CounterDefinition validate(CounterRow row) {
    CounterDefinition definition = row.definition();
    CounterDefinition current = inForce.get(row.id());
    if (current != null) {
      current.checkEdit(definition);
    }
    return definition;
  }

  /** Whether the row's id is a deleted counter's, and the row cannot restore that counter. */
  private boolean isShutOut(CounterRow row) {
    CounterRecord last = last(row.id());
    return last.deleted() && (!last.isKept() || row.isStrangerTo(last));
  }

  /**
   * Applies first the edit that frees this one's name. If that leads back here, the counters are
   * trading names, and one steps aside for a moment.
   */
  private void edit(int id, Map<Integer, Candidate> edits, List<Integer> waiting) {
    Candidate edit = Objects.requireNonNull(edits.remove(id));
    Integer holder = idByName.get(edit.definition.name());
    if (holder != null && waiting.contains(holder)) {
      stepAside(holder);
    } else if (holder != null && edits.containsKey(holder)) {
      waiting.add(id);
      edit(holder, edits, waiting);
    }
    offer(edit);
  }

  private void stepAside(int id) {
    CounterRecord last = last(id);
    String name = "renaming_" + id;
    for (int n = 2; idByName.containsKey(name); n++) {
      name = "renaming_" + id + "_" + n;
    }
    CounterDefinition aside =
        CounterJson.read(
            CounterJson.write(Objects.requireNonNull(inForce.get(id))).put("name", name));
    publish(last.inForce(aside, last.revision(), now()));
  }

  /**
   * Of rivals in one reload, the counter that was last in force comes back, and a new one has no
   * totals to lose. An invalid row goes before its peers, since only its old name can serve it.
   */
  private Comparator<Candidate> byClaim() {
    return Comparator.<Candidate>comparingLong(one -> -last(one.row.id()).purgeAt())
        .thenComparing(one -> one.error == null);
  }

  /**
   * A counter has a refused edit and counts by its last valid version. The table is dumped, emptied
   * and reloaded. The same row must bring that version back, or its totals would be purged.
   */
  private void offer(Candidate candidate) {
    CounterRow row = candidate.row;
    CounterRecord last = last(row.id());
    String objection = objectionTo(candidate);
    if (objection == null) {
      publish(last.inForce(candidate.definition, row.revision(), now()));
      return;
    }
    turnedDown.add(candidate);
    CounterDefinition kept = last.isKept() ? last.definition() : null;
    if (kept != null && conflict(row.id(), kept) == null) {
      publish(last.inForce(kept, row.revision(), now()).refusing(row.revision(), objection));
    }
  }

  private @Nullable String objectionTo(Candidate candidate) {
    return candidate.error != null
        ? candidate.error
        : conflict(candidate.row.id(), candidate.definition);
  }

  private @Nullable String conflict(int id, CounterDefinition definition) {
    if (inForce.containsKey(id) && idByName.getOrDefault(definition.name(), id) == id) {
      return null;
    }
    return definition.conflictWith(
        inForce.entrySet().stream().filter(rival -> rival.getKey() != id).map(Map.Entry::getValue));
  }

  private void refuse(CounterRow row, String error) {
    refused.put(row.id(), row);
    publish(last(row.id()).refusing(row.revision(), error));
  }

  /** When a refused row leaves a kept counter's id, that counter's time neither ends nor grows. */
  private void delete(int id, boolean purge) {
    CounterRecord last = last(id);
    if (last.deleted()) {
      publish(last.keptUntil(last.purgeAt()));
    } else if (purge || last.definition() == null || keepDeleted.isZero()) {
      publish(last.purged());
    } else {
      publish(last.keptUntil(now() + keepDeleted.toSeconds()));
    }
  }

  /**
   * While this job is down, a counter is deleted over HTTP and its row is put back. The counter
   * goes on. The request stays in MySQL, and after some later slip a snapshot would take it for a
   * wish to purge. So the record notes that it is spent.
   */
  private void purge(int id, long token) {
    CounterRecord last = last(id);
    if (last.isKept()) {
      publish(last.purged());
    } else if (!last.deleted()) {
      publish(last.overruling(token));
    }
  }

  private List<CounterRecord> expired() {
    long now = now();
    return topic.values().stream().filter(last -> last.isKept() && last.purgeAt() <= now).toList();
  }

  private long now() {
    return clock.instant().getEpochSecond();
  }

  private CounterRecord last(int id) {
    return topic.getOrDefault(id, new CounterRecord(id, null, null, false, "", 0));
  }

  private void publish(CounterRecord record) {
    if (!record.equals(topic.get(record.id()))) {
      decided.add(record);
      remember(record);
    }
  }

  private void remember(CounterRecord record) {
    topic.put(record.id(), record);
    CounterDefinition before = inForce.remove(record.id());
    if (before != null) {
      idByName.remove(before.name());
    }
    CounterDefinition definition = record.definition();
    if (definition != null && !record.deleted()) {
      inForce.put(record.id(), definition);
      idByName.put(definition.name(), record.id());
    }
  }
}
