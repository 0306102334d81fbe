package dev.tally.service.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Aggregation;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterJson;
import dev.tally.json.InvalidInput;
import dev.tally.mysql.CounterRow;
import dev.tally.mysql.CounterStatements;
import dev.tally.service.http.Problem;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Refuses up front what the config job would mark invalid, and writes the rest to the table. */
record CounterEdits(CounterStatements table, Catalog catalog) {
  record Deletion(int id, boolean purges) {
    boolean showsIn(Catalog catalog) {
      return catalog.isDeleted(id) && !(purges && catalog.isKept(id));
    }
  }

  /** By its name in the table, or else by the name still in force after an invalid rename. */
  CounterRow find(String name) throws SQLException {
    Optional<CounterRow> row = table.byName(name);
    Counter inForce = catalog.byName(name);
    if (row.isEmpty() && inForce != null) {
      row = table.byId(inForce.id()).filter(r -> CounterView.of(r, catalog).name().equals(name));
    }
    return row.orElseThrow(() -> Problem.noCounter(catalog, name));
  }

  CounterRow create(CounterDefinition definition) throws SQLException {
    refuseConflicts(definition, null);
    return table.insert(definition, catalog.lastId());
  }

  /** The changes apply to the counter as the API shows it, so they also mend an invalid row. */
  CounterRow edit(String name, @Nullable String ifMatch, JsonNode changes) throws SQLException {
    if (!(changes instanceof ObjectNode fields)) {
      throw new InvalidInput("body", "must be a JSON object of the fields to change");
    }
    CounterRow row = findUnderstood(name);
    CounterTag.of(row).require(ifMatch);
    ObjectNode merged = CounterView.of(row, catalog).fields().deepCopy().setAll(fields);
    CounterDefinition before = claim(row);
    // Checked first, or validation would blame the valueField that no longer fits.
    if (before != null && fields.path("aggregation").isTextual()) {
      before.checkAggregation(Aggregation.ofLabel(fields.path("aggregation").asText()));
    }
    CounterDefinition edited = CounterJson.read(merged);
    if (before != null) {
      before.checkEdit(edited);
    }
    refuseConflicts(edited, row);
    return table.update(row.id(), edited.with(row.closingsGiven(catalog)));
  }

  /**
   * After a TRUNCATE, an insert gets the id of a kept counter and is refused. Someone deletes that
   * invalid row. The totals under its id were never its own, so they stay.
   */
  Deletion delete(String name, @Nullable String ifMatch, boolean keep) throws SQLException {
    CounterRow row = findUnderstood(name);
    CounterTag.of(row).require(ifMatch);
    table.delete(row.id());
    Catalog.Entry entry = catalog.entry(row.id());
    boolean purges = !keep && (entry == null || !row.cannotSpeakFor(entry.record()));
    if (purges) {
      table.requestPurge(row.id(), entry == null ? 0 : entry.record().countingSince());
    }
    return new Deletion(row.id(), purges);
  }

  /** Replaces a counter with a like one that backfills. The old one is deleted and kept. */
  CounterRow recount(String name, String ifMatch) throws SQLException {
    CounterRow row = findUnderstood(name);
    CounterTag.of(row).require(ifMatch);
    CounterView view = CounterView.of(row, catalog);
    Counter counter = catalog.byId(row.id());
    String obstacle =
        counter == null || view.answer() == null || view.error() != null
            ? "Its latest change is not in force. Try again once it is."
            : whyNoRecount(counter, catalog);
    if (obstacle != null) {
      throw new Problem(Problem.Code.CONFLICT, obstacle);
    }
    table.delete(row.id());
    return create(CounterJson.read(view.fields().deepCopy().put("backfill", true)));
  }

  /** Closings, and erasures of one counter, hold for its id and would not bind the new one. */
  static @Nullable String whyNoRecount(Counter counter, Catalog catalog) {
    if (hasOwnErasure(counter, catalog)) {
      return "Keys were erased from this counter alone, and counting again would bring them back.";
    }
    return counter.definition().closings().before() == null
        ? null
        : "It has a closed period, whose totals must not change.";
  }

  static boolean hasOwnErasure(Counter counter, Catalog catalog) {
    return catalog.erasures().stream()
        .anyMatch(entry -> entry.erasure().counterId() == counter.id());
  }

  /** A later release may forbid a change that this one would allow. */
  CounterRow findUnderstood(String name) throws SQLException {
    CounterRow row = find(name);
    Catalog.Entry entry = catalog.entry(row.id());
    if (entry != null && !entry.record().understood()) {
      throw new Problem(Problem.Code.UNAVAILABLE, String.valueOf(entry.record().error()));
    }
    return row;
  }

  void refuseConflicts(CounterDefinition wanted, @Nullable CounterRow self) throws SQLException {
    for (CounterRow row : table.all()) {
      if (self != null && row.id() == self.id()) {
        continue;
      }
      if (row.name().stripTrailing().equals(wanted.name())) {
        throw new Problem(Problem.Code.CONFLICT, CounterDefinition.nameTaken(wanted.name()));
      }
      CounterDefinition rival = claim(row);
      String conflict = rival == null ? null : wanted.conflictWith(rival);
      // A template that is in force stands, whatever row is on its way to being refused for it.
      boolean holdsTemplate = self != null && catalog.byId(self.id()) != null;
      if (rival != null
          && conflict != null
          && (!holdsTemplate || rival.name().equals(wanted.name()))) {
        throw new Problem(Problem.Code.CONFLICT, conflict);
      }
    }
  }

  /** The definition that a row has in force, or will have once the config job sees it. */
  private @Nullable CounterDefinition claim(CounterRow row) {
    Counter counter = catalog.byId(row.id());
    CounterDefinition inForce = counter == null ? null : counter.definition();
    if (CounterView.of(row, catalog).answer() != null) {
      return inForce;
    }
    try {
      CounterDefinition next = row.definition();
      if (inForce != null) {
        inForce.checkEdit(next);
      }
      return next;
    } catch (InvalidInput willBeRefused) {
      return inForce;
    }
  }
}
