package dev.tally.cdc;

import dev.tally.counter.Catalog;
import dev.tally.counter.Erasure;
import dev.tally.mysql.ErasureRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which erasures of the table the topic lacks, and which it is to forget. */
final class ErasureReconciler {
  private static final Logger LOG = LoggerFactory.getLogger(ErasureReconciler.class);

  /** The ids of those in the topic that still name their values. */
  private final Set<Long> remembered = new HashSet<>();

  private long lastId;

  ErasureReconciler(Catalog catalog) {
    lastId = catalog.lastErasureId();
    for (Catalog.ErasureEntry entry : catalog.erasures()) {
      if (!entry.erasure().isForgotten()) {
        remembered.add(entry.erasure().id());
      }
    }
  }

  /**
   * The records to append, in order, for rows in the order of their ids.
   *
   * <p>An erasure is done and forgotten, and then an old dump brings its row back. Ids only rise,
   * so one below the topic's last has been there, and is not published again.
   *
   * @throws IllegalStateException for a later release's erasure. Once one above it was done, it
   *     would pass for done too
   */
  List<Erasure> apply(List<ErasureRow> rows) {
    List<Erasure> decided = new ArrayList<>();
    Erasure newest = null;
    for (ErasureRow row : rows) {
      if (row.id() <= lastId && !remembered.contains(row.id())) {
        continue;
      }
      Erasure erasure = row.erasure();
      if (erasure == null) {
        LOG.warn("Ignoring the row {} of erasures, which Tally did not write", row.id());
      } else if (row.id() > lastId) {
        lastId = row.id();
        newest = erasure;
        if (!erasure.isForgotten()) {
          remembered.add(lastId);
          decided.add(erasure);
        }
      } else if (erasure.isForgotten()) {
        remembered.remove(row.id());
        decided.add(Erasure.forgotten(row.id()));
      }
    }
    // A topic that is filled afresh needs only the last id of those that are forgotten.
    if (newest != null && newest.isForgotten()) {
      decided.add(Erasure.forgotten(lastId));
    }
    return decided;
  }
}
