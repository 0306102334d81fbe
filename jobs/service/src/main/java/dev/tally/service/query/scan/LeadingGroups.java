package dev.tally.service.query.scan;

import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Percentile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The rows of groups whose keys follow each other. It holds one group, however many there are. */
final class LeadingGroups implements RowSource<GroupRow> {
  private final KeyTotals totals;
  private final Grouping grouping;
  private final Percentile percentile;

  private List<String> openValues = List.of();
  private @Nullable Aggregate open;
  private boolean hasEnded;

  LeadingGroups(KeyTotals totals, Grouping grouping, Percentile percentile) {
    this.totals = totals;
    this.grouping = grouping;
    this.percentile = percentile;
  }

  @Override
  public CompletableFuture<List<GroupRow>> next() {
    return totals.next().thenApply(this::fold);
  }

  @Override
  public boolean hasEnded() {
    return hasEnded;
  }

  @Override
  public long heldBytes() {
    return totals.maxBytes();
  }

  private List<GroupRow> fold(Map<String, Aggregate> page) {
    List<GroupRow> finished = new ArrayList<>();
    page.forEach(
        (key, total) -> {
          if (total.hasData()) {
            add(grouping.valuesOf(key), total, finished);
          }
        });
    if (page.isEmpty()) {
      hasEnded = true;
      finish(finished);
    }
    return finished;
  }

  private void add(List<String> values, Aggregate total, List<GroupRow> finished) {
    if (open != null && values.equals(openValues)) {
      open.merge(total);
    } else {
      finish(finished);
      openValues = values;
      open = total;
    }
  }

  private void finish(List<GroupRow> finished) {
    if (open != null && open.hasData()) {
      finished.add(GroupRow.of(openValues, 0, open, percentile));
    }
  }
}
