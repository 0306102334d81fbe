package dev.tally.service.admin.preview;

import static dev.tally.json.InvalidInput.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Condition;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterWarnings;
import dev.tally.counter.FieldValue;
import dev.tally.event.FilterMismatches;
import dev.tally.event.FilterMismatches.Mismatch;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Warns of each of a draft's conditions that meets values which it cannot compare. */
final class FilterPreview {
  private static final int SHOWN_CHARS = 80;

  private record Seen(Mismatch mismatch, EventSample.Item newest, int events) {}

  private final FilterMismatches mismatches;
  private final IdentityHashMap<Condition, Seen> seen = new IdentityHashMap<>();
  private final List<Condition> filter;

  FilterPreview(CounterDefinition draft) {
    mismatches = new FilterMismatches(draft);
    filter = draft.filter();
  }

  /** For an event of the draft's type. One with a direct key bypasses the filter. */
  void take(EventSample.Item item) {
    for (Mismatch mismatch : mismatches.in(item.event())) {
      seen.merge(
          mismatch.condition(),
          new Seen(mismatch, item, 1),
          (before, next) -> new Seen(mismatch, item, before.events + 1));
    }
  }

  Set<String> fieldsWarnedOf() {
    return seen.keySet().stream().map(Condition::field).collect(Collectors.toSet());
  }

  void addTo(ObjectNode preview) {
    for (Condition condition : filter) {
      Seen found = seen.get(condition);
      if (found != null) {
        String code =
            condition.op() == Condition.Op.CONTAINS ? "unfit_for_contains" : "filter_on_structure";
        CounterWarnings.add(preview, code, message(found));
      }
    }
  }

  private static String message(Seen found) {
    Condition condition = found.mismatch.condition();
    return "The filter %s on %s meets %s in %s of the sample, and there it %s holds. %s. From %s: %s"
        .formatted(
            condition.op().label(),
            quote(condition.field()),
            what(found.mismatch),
            found.events == 1 ? "1 event" : found.events + " events",
            condition.compile().holds(FieldValue.STRUCTURE) ? "always" : "never",
            remedy(found.mismatch),
            found.newest.origin(),
            excerpt(found.newest, found.mismatch));
  }

  private static String what(Mismatch mismatch) {
    return switch (mismatch.met()) {
      case OBJECT -> "an object";
      case ARRAY -> "an array";
      case ARRAY_OF_STRUCTURES -> "an array of objects or arrays";
      case NUMBER -> "a number";
      case BOOLEAN -> "a boolean";
      case ARRAY_ON_THE_WAY -> "the array " + quote(mismatch.field());
    };
  }

  private static String remedy(Mismatch mismatch) {
    return switch (mismatch.met()) {
      case OBJECT -> "Name one of its members, as in " + quote(mismatch.field() + ".name");
      case ARRAY -> "Use contains to look for a value in it, or each to filter its elements";
      case ARRAY_OF_STRUCTURES, ARRAY_ON_THE_WAY ->
          "A filter sees into the elements of an array only with each";
      case NUMBER, BOOLEAN -> "It looks into arrays and strings. Use eq for a single value";
    };
  }

  /** The event's text from where the member seems to be, or else from its start. */
  private static String excerpt(EventSample.Item item, Mismatch mismatch) {
    String event = new String(item.event().json(), UTF_8);
    String member = mismatch.field().substring(mismatch.field().lastIndexOf('.') + 1);
    String opening =
        switch (mismatch.met()) {
          case OBJECT -> "\\{";
          case ARRAY, ARRAY_OF_STRUCTURES, ARRAY_ON_THE_WAY -> "\\[";
          case NUMBER -> "[-0-9]";
          case BOOLEAN -> "[tf]";
        };
    Matcher at =
        Pattern.compile('"' + Pattern.quote(member) + "\\\\?\"\\s*+:\\s*+" + opening)
            .matcher(event);
    String rest = event.substring(at.find() ? at.start() : 0).replaceAll("[\\s\\p{Cc}]+", " ");
    return rest.codePointCount(0, rest.length()) <= SHOWN_CHARS
        ? rest
        : rest.substring(0, rest.offsetByCodePoints(0, SHOWN_CHARS)) + "…";
  }
}
