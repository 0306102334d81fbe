package dev.tally.commit;

import dev.tally.bucket.Increment;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** Open windows: at most one partial for each cell. Not thread-safe. */
public final class OpenWindows {
  private static final int ENTRY_BYTES = 150;

  private final Map<WindowKey, Partial> partials = new HashMap<>();
  private long weight;

  /** Folds the partial in. It may be kept and changed, so the caller gives it up. */
  public void add(Partial partial) {
    Partial held = partials.putIfAbsent(partial.window(), partial);
    if (held == null) {
      weight += ENTRY_BYTES + partial.window().key().length() + partial.aggregate().weight();
    } else {
      weight -= held.aggregate().weight();
      weight += held.aggregate().merge(partial.aggregate()).weight();
    }
  }

  /** Folds the increment in. Only a cell's first one costs a partial. */
  public void add(Increment increment) {
    Partial held = partials.get(WindowKey.of(increment));
    if (held == null) {
      add(Partial.of(increment));
    } else {
      weight -= held.aggregate().weight();
      held.aggregate().add(increment);
      weight += held.aggregate().weight();
    }
  }

  public Collection<Partial> partials() {
    return Collections.unmodifiableCollection(partials.values());
  }

  /** Roughly the heap that the windows take, in bytes. */
  public long weight() {
    return weight;
  }

  public void clear() {
    partials.clear();
    weight = 0;
  }
}
