package dev.tally.service.admin.preview;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.AlertRule;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.CounterWarnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What a draft's alert rules would watch. It does not say which would fire, since a sample seldom
 * holds a rule's whole range.
 *
 * @param keys those that the sample gave
 * @param complete false if some were left out
 */
record RulePreview(CounterDefinition draft, Set<String> keys, boolean complete) {
  /** Adds the member {@code alerts} if the draft has rules, and may add a warning. */
  void addTo(ObjectNode preview, long nowSecond) {
    List<String> idle = new ArrayList<>();
    for (AlertRule rule : draft.alerts()) {
      long watched = keys.stream().filter(rule.keys(draft.template())::matches).count();
      AlertRule.Range range = rule.rangeAt(draft.resolution(), nowSecond);
      preview
          .withArrayProperty("alerts")
          .addObject()
          .put("name", rule.name())
          .put("keyCount", watched)
          .put("fromTime", range.from())
          .put("toTime", range.to());
      if (watched == 0) {
        idle.add(quote(rule.name()));
      }
    }
    if (!idle.isEmpty() && !keys.isEmpty() && complete) {
      CounterWarnings.add(
          preview,
          "unmatched_rule",
          "No key of the sample matches the where of %s. Check its values."
              .formatted(String.join(", ", idle)));
    }
  }
}
