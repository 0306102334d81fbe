package dev.tally.store;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where the job stands, by what it recorded in the store.
 *
 * @param cover each key group's newest progress, or nothing if some group has none. Owners that a
 *     rescale retired are outranked, so they hold nothing back
 */
public record JobProgress(List<OwnerProgress> cover, @Nullable HaltRecord halt) {
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

  public static JobProgress of(List<OwnerProgress> recorded, @Nullable HaltRecord halt) {
    List<OwnerProgress> newestFirst =
        recorded.stream()
            .sorted(Comparator.comparingLong(OwnerProgress::epoch).reversed())
            .toList();
    Set<OwnerProgress> cover = new LinkedHashSet<>();
    for (int group = 0; group < KeyGroups.COUNT; ) {
      OwnerProgress newest = null;
      int next = KeyGroups.COUNT;
      for (OwnerProgress progress : newestFirst) {
        if (progress.groups().contains(group)) {
          newest = progress;
          next = Math.min(next, progress.groups().last() + 1);
          break;
        }
        if (progress.groups().first() > group) {
          next = Math.min(next, progress.groups().first());
        }
      }
      if (newest == null) {
        return new JobProgress(List.of(), halt);
      }
      cover.add(newest);
      group = next;
    }
    return new JobProgress(List.copyOf(cover), halt);
  }

  /** The position whose whole effect is stored, or null if the job has not said yet. */
  public @Nullable InputPosition stored() {
    return cover.stream()
        .map(OwnerProgress::position)
        .reduce(InputPosition::floor)
        .filter(position -> position.configVersion() != InputPosition.UNKNOWN_VERSION)
        .orElse(null);
  }

  /**
   * False for a new keyspace's head beside a job's progress: a backup was loaded under it, and it
   * hides the backup's own head. The head must have been read after this progress.
   */
  public boolean agreesWith(StoreHead head) {
    return !head.equals(StoreHead.FIRST) || stored() == null;
  }

  /** Why the job is stopped. Null if it is not, as when only a second copy of it was refused. */
  public @Nullable String stopReason() {
    if (halt == null) {
      return null;
    }
    boolean anotherRunGoesOn =
        cover.stream().anyMatch(p -> !p.run().equals(halt.run()) && p.at().isAfter(halt.at()));
    // A zombie attempt that was slow to start finds the head ahead of it, and records a halt.
    Instant wouldHaveEnded = halt.at().plus(TIME_TO_STOP);
    boolean itGoesOn =
        !cover.isEmpty() && cover.stream().allMatch(p -> p.at().isAfter(wouldHaveEnded));
    return anotherRunGoesOn || itGoesOn ? null : halt.reason();
  }

  /** How long the quietest owner has recorded nothing, or null if some have never done so. */
  public @Nullable Duration silence(Instant now) {
    return cover.stream()
        .map(progress -> Duration.between(progress.at(), now))
        .max(Comparator.naturalOrder())
        .orElse(null);
  }
}
