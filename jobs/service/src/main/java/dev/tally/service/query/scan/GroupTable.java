package dev.tally.service.query.scan;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Percentile;
import dev.tally.json.InvalidInput;
import dev.tally.service.query.read.ScanReader;
import dev.tally.store.KeyRead;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Groups and steps that must all be kept until the last key is read. Thread-safe. */
final class GroupTable {
  static final int MAX_ROWS = 100_000;

  /** By their values in turn, as the store orders text. */
  static final Comparator<List<String>> BY_VALUES =
      (a, b) -> {
        int order = 0;
        for (int i = 0; order == 0 && i < a.size(); i++) {
          order = KeyRead.ORDER.compare(a.get(i), b.get(i));
        }
        return order;
      };

  private record Cell(List<String> values, long stepStart) {}

  private final ScanReader reader;
  private final NavigableMap<Cell, Aggregate> cells;
  private boolean showsEmptyGroups;

  /** Its rows come in this order of their groups, and then by time. */
  GroupTable(ScanReader reader, Comparator<List<String>> order) {
    this.reader = reader;
    cells =
        new TreeMap<>(Comparator.comparing(Cell::values, order).thenComparingLong(Cell::stepStart));
  }

  /** Throws if that would be a row too many. */
  synchronized void add(List<String> values, long stepStart, Aggregate part) {
    if (!part.hasData()) {
      return;
    }
    Aggregate total = cells.computeIfAbsent(new Cell(values, stepStart), this::open);
    int before = total.weight();
    reader.hold(total.merge(part).weight() - before);
  }

  /** For a table of just one group: gives it a row even if it has no data. */
  synchronized void showEvenIfEmpty() {
    showsEmptyGroups = true;
    cells.computeIfAbsent(new Cell(List.of(), 0), this::open);
  }

  /** Empties the table. A group whose parts cancel out gives no row. */
  synchronized List<GroupRow> takeRows(Percentile percentile) {
    List<GroupRow> rows = new ArrayList<>(cells.size());
    for (var cell = cells.pollFirstEntry(); cell != null; cell = cells.pollFirstEntry()) {
      if (showsEmptyGroups || cell.getValue().hasData()) {
        rows.add(
            GroupRow.of(
                cell.getKey().values, cell.getKey().stepStart, cell.getValue(), percentile));
      }
      reader.hold(-cell.getValue().weight());
    }
    return rows;
  }

  private Aggregate open(Cell cell) {
    if (cells.size() == MAX_ROWS) {
      throw new InvalidInput(
          "groupBy",
          "this comes to over 100,000 rows. Narrow it with dim. parameters, a shorter range or a longer step. Grouping by the leading fields of the template %s, with no step, has no limit"
              .formatted(reader.counter().definition().template()));
    }
    Aggregate total = new Aggregate(reader.counter().shape().aggregation());
    reader.hold(GroupRow.bytes(cell.values) + total.weight());
    return total;
  }
}
