package dev.tally.counter;

import dev.tally.json.InvalidInput;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an analyst says a counter is. {@link CounterJson} makes only valid ones.
 *
 * @param retentionDays {@link CounterShape#FOR_EVER} where the JSON has null
 */
public record CounterDefinition(
    String name,
    KeyTemplate template,
    @Nullable String eventType,
    Aggregation aggregation,
    @Nullable String valueField,
    List<Condition> filter,
    String description,
    int retentionDays,
    int cacheMillis,
    boolean paused,
    boolean backfill) {

  /** Throws {@link InvalidInput} if the edit changes a field that stored buckets depend on. */
  public void checkEdit(CounterDefinition edited) {
    unchanged("template", template.equals(edited.template));
    checkAggregation(edited.aggregation);
    unchanged("valueField", Objects.equals(valueField, edited.valueField));
    unchanged("retentionDays", retentionDays == edited.retentionDays);
  }

  public void checkAggregation(Aggregation edited) {
    unchanged("aggregation", aggregation == edited);
  }

  /** Why this counter cannot be in force beside the rival, or null if it can. */
  public @Nullable String conflictWith(CounterDefinition rival) {
    if (name.equals(rival.name)) {
      return nameTaken(name);
    }
    return template.conflictsWith(rival.template)
        ? "template: could produce the same keys as the counter %s, whose template is %s"
            .formatted(rival.name, InvalidInput.quote(rival.template.toString()))
        : null;
  }

  /** The first such conflict with any of the rivals. */
  public @Nullable String conflictWith(Stream<CounterDefinition> rivals) {
    return rivals.map(this::conflictWith).filter(Objects::nonNull).findFirst().orElse(null);
  }

  public static String nameTaken(String name) {
    return "name: another counter is already called " + name;
  }

  private static void unchanged(String field, boolean same) {
    if (!same) {
      throw new InvalidInput(
          field, "cannot change, because stored buckets depend on it. Define a new counter");
    }
  }
}
