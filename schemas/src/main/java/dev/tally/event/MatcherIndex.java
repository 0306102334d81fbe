package dev.tally.event;

import dev.tally.counter.Condition;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.FieldValue;
import dev.tally.event.FieldReader.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The counters of one event type. One whose filter asks for certain words in a field is filed under
 * those words, so it costs nothing for an event that has another.
 */
final class MatcherIndex {
  private record Index(Field field, Map<String, List<CounterMatcher>> byWord) {}

  private static final Comparator<CounterMatcher> BY_ID =
      Comparator.comparingInt(matcher -> matcher.counter().id());

  private final List<CounterMatcher> all = new ArrayList<>();
  private final List<CounterMatcher> always = new ArrayList<>();
  private final List<Index> indexes = new ArrayList<>();

  void add(Counter counter, FieldReader reader) {
    CounterMatcher matcher = new CounterMatcher(counter, reader);
    all.add(matcher);
    CounterDefinition definition = counter.definition();
    for (Condition condition : definition.filter()) {
      Set<String> words = condition.requiredWords();
      // The index sees only the event's own value, and not an element's or a default.
      if (words != null
          && definition.each() == null
          && !definition.defaults().containsKey(condition.field())) {
        Map<String, List<CounterMatcher>> byWord = indexOf(reader.field(condition.field())).byWord;
        words.forEach(word -> byWord.computeIfAbsent(word, w -> new ArrayList<>()).add(matcher));
        return;
      }
    }
    always.add(matcher);
  }

  /** The list is not the caller's to change. */
  List<CounterMatcher> all() {
    return all;
  }

  /** Those whose filter the event read last may pass. The list is not the caller's to change. */
  List<CounterMatcher> candidates() {
    List<CounterMatcher> found = always;
    for (int i = 0; i < indexes.size(); i++) {
      FieldValue value = indexes.get(i).field.value();
      List<CounterMatcher> filed =
          value == null ? null : indexes.get(i).byWord.get(value.keyPart());
      if (filed != null && found.isEmpty()) {
        found = filed;
      } else if (filed != null) {
        found = new ArrayList<>(found);
        found.addAll(filed);
        found.sort(BY_ID);
      }
    }
    return found;
  }

  private Index indexOf(Field field) {
    for (Index index : indexes) {
      if (index.field == field) {
        return index;
      }
    }
    indexes.add(new Index(field, new HashMap<>()));
    return indexes.get(indexes.size() - 1);
  }
}
