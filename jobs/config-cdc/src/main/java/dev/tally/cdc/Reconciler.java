package dev.tally.cdc;

import dev.tally.counter.Catalog;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.json.InvalidInput;
import dev.tally.mysql.CounterRow;
import dev.tally.mysql.TableChange;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides which records bring the topic in line with the table. After every single record the
 * counters in force are free of conflicts, so a reader or a crash may stop anywhere.
 */
final class Reconciler {
  /** A row that is valid by itself, and may yet conflict with a counter in force. */
  private record Candidate(CounterRow row, CounterDefinition definition) {}

  private final Clock clock;
  private final Map<Integer, CounterRecord> topic = new TreeMap<>();
  private final Map<Integer, CounterDefinition> inForce = new TreeMap<>();
  private final Map<String, Integer> idByName = new HashMap<>();
  private final Map<Integer, CounterRow> refused = new TreeMap<>();
  private final List<CounterRecord> decided = new ArrayList<>();
  private final List<Candidate> conflicting = new ArrayList<>();

  Reconciler(Catalog catalog, Clock clock) {
    // Any record for that id would replace what it says, and any newcomer might conflict with it.
    if (catalog.notUnderstood() != null) {
      throw new IllegalStateException(catalog.notUnderstood() + " Run that release's config job.");
    }
    this.clock = clock;
    catalog.entries().forEach(entry -> remember(entry.record()));
  }

  /** The records to append, in order. The first change must be the whole table. */
  List<CounterRecord> apply(TableChange change) {
    decided.clear();
    conflicting.clear();
    Map<Integer, CounterRow> rows = new TreeMap<>(change.whole() ? Map.of() : refused);
    refused.clear();
    change.deletedIds().forEach(rows::remove);
    change.rows().forEach(row -> rows.put(row.id(), row));

    // Deletes, then edits, then new counters: each step may free what the next one wants.
    for (int id : List.copyOf(change.whole() ? topic.keySet() : change.deletedIds())) {
      if (!rows.containsKey(id) && topic.containsKey(id)) {
        delete(id);
      }
    }
    Map<Integer, Candidate> edits = new TreeMap<>();
    List<Candidate> newcomers = new ArrayList<>();
    for (CounterRow row : rows.values()) {
      try {
        Candidate candidate = new Candidate(row, validate(row));
        if (inForce.containsKey(row.id())) {
          edits.put(row.id(), candidate);
        } else {
          newcomers.add(candidate);
        }
      } catch (InvalidInput e) {
        refuse(row, e.getMessage());
      }
    }
    while (!edits.isEmpty()) {
      edit(edits.keySet().iterator().next(), edits, new ArrayList<>());
    }
    newcomers.forEach(this::offer);
    // Refused last, so that the rival named is the one that a restart would name.
    conflicting.forEach(this::admit);
    return List.copyOf(decided);
  }

  long countInForce() {
    return inForce.size();
  }

  long countInvalid() {
    return refused.size();
  }

  private CounterDefinition validate(CounterRow row) {
    if (hasReplacedAnother(row)) {
      delete(row.id());
    }
    CounterRecord last = topic.get(row.id());
    if (last != null && last.deleted()) {
      throw new InvalidInput(
          "id",
          row.id()
              + " belonged to a deleted counter, and ids are never reused. Give the row an id"
              + " above all that were ever used, or delete it and define it through the API");
    }
    CounterDefinition definition = row.definition();
    CounterDefinition current = inForce.get(row.id());
    if (current != null) {
      current.checkEdit(definition);
    }
    return definition;
  }

  /** As after a TRUNCATE that this job never saw. Under the same name, it is a REPLACE: an edit. */
  private boolean hasReplacedAnother(CounterRow row) {
    CounterDefinition current = inForce.get(row.id());
    return current != null
        && !current.name().equals(row.name())
        && !row.isSameRowAs(last(row.id()).revision());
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
    publish(new CounterRecord(id, aside, null, false, last.revision(), last.countingSince()));
  }

  private void offer(Candidate candidate) {
    if (conflict(candidate.row.id(), candidate.definition) == null) {
      admit(candidate);
    } else {
      conflicting.add(candidate);
    }
  }

  private void admit(Candidate candidate) {
    int id = candidate.row.id();
    String conflict = conflict(id, candidate.definition);
    if (conflict != null) {
      refuse(candidate.row, conflict);
      return;
    }
    long since =
        inForce.containsKey(id) ? last(id).countingSince() : clock.instant().getEpochSecond();
    publish(
        new CounterRecord(id, candidate.definition, null, false, candidate.row.revision(), since));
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
    CounterRecord last = last(row.id());
    publish(
        new CounterRecord(
            row.id(),
            last.definition(),
            error,
            last.deleted(),
            row.revision(),
            last.countingSince()));
  }

  private void delete(int id) {
    CounterRecord last = last(id);
    publish(new CounterRecord(id, last.definition(), null, true, "", last.countingSince()));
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
