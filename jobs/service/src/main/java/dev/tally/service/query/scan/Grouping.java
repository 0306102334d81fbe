package dev.tally.service.query.scan;

import dev.tally.counter.KeyTemplate;
import dev.tally.counter.Keys;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How keys fall into groups: by the values of some of their template's fields. */
final class Grouping {
  private final int[] partIndexes;
  private final boolean isLeading;

  /** {@code wanted} has the values that the keys are narrowed to, by field. */
  Grouping(KeyTemplate template, List<String> fields, Map<String, Set<String>> wanted) {
    partIndexes =
        fields.stream()
            .mapToInt(field -> template.parts().indexOf(new KeyTemplate.Part(field, true)))
            .toArray();
    isLeading =
        template.fields().stream()
            .dropWhile(
                field -> fields.contains(field) || wanted.getOrDefault(field, Set.of()).size() == 1)
            .noneMatch(fields::contains);
  }

  /** Whether each group's keys follow each other, so that a group is whole when the next begins. */
  boolean isLeading() {
    return isLeading;
  }

  List<String> valuesOf(String key) {
    if (partIndexes.length == 0) {
      return List.of();
    }
    List<String> parts = Keys.split(key);
    String[] values = new String[partIndexes.length];
    Arrays.setAll(values, i -> parts.get(partIndexes[i]));
    return List.of(values);
  }
}
