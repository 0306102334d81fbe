package dev.tally.service.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.kafka.RejectedEvent;
import dev.tally.kafka.RejectedTail.FoundReject;
import dev.tally.service.http.Problem;
import java.time.Instant;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of today's counters refused an event. The name that a reject bears may since have
 * passed to another counter, so its id decides. An earlier release wrote no id, and its reject
 * belongs to the name's holder unless it is older than that counter.
 */
record RejectOwners(Catalog catalog) {
  /** Null while the counters cannot be read. That is no reason to withhold the rejects. */
  static @Nullable RejectOwners ifKnown(Supplier<Catalog> catalog) {
    try {
      return new RejectOwners(catalog.get());
    } catch (Problem unavailable) {
      return null;
    }
  }

  /** The rejects of the name's holder. If none is known, those of all that had the name. */
  static BiPredicate<RejectedEvent, Instant> by(String name, Supplier<Catalog> catalog) {
    RejectOwners owners = ifKnown(catalog);
    Counter holder = owners == null ? null : owners.catalog.byName(name);
    if (owners == null || holder == null) {
      return (reject, at) -> name.equals(reject.counter());
    }
    return (reject, at) -> {
      Counter owner = owners.owner(reject.counter(), reject.counterId(), at);
      return owner != null && owner.id() == holder.id();
    };
  }

  /** Says so if the reject's name no longer leads to the counter that refused it. */
  void mark(FoundReject reject, ObjectNode json) {
    Integer id = reject.counterId();
    Counter owner = owner(reject.counter(), id, reject.at());
    if (owner != null) {
      if (!owner.name().equals(reject.counter())) {
        json.put("renamedTo", owner.name());
      }
    } else if (id == null ? reject.counter() != null : catalog.isDeleted(id)) {
      // The job may know a new counter before this service does, and that one is not gone.
      json.put("formerCounter", true);
    }
  }

  /** Whether that time lies before the counter first became valid. */
  boolean predates(Instant at, Counter counter) {
    Catalog.Entry entry = catalog.entry(counter.id());
    return entry != null && at.getEpochSecond() < entry.record().countingSince();
  }

  private @Nullable Counter owner(@Nullable String name, @Nullable Integer id, Instant at) {
    if (name == null) {
      return null;
    }
    if (id != null) {
      return catalog.byId(id);
    }
    Counter holder = catalog.byName(name);
    return holder == null || predates(at, holder) ? null : holder;
  }
}
