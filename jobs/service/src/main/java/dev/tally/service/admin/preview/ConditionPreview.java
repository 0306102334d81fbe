package dev.tally.service.admin.preview;

import static dev.tally.json.InvalidInput.quote;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Condition;
import dev.tally.counter.Condition.Op;
import dev.tally.counter.FieldValue;
import dev.tally.event.CounterInputs;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How often a condition holds in a sample, and whether its value is of a kind with the field's. */
final class ConditionPreview {
  private static final Set<Op> ORDERS = Set.of(Op.LT, Op.LTE, Op.GT, Op.GTE);

  /** Each operand is compared with each sampled value, and a list may have 1,000. */
  private static final int MAX_OPERANDS = 20;

  private static final int MAX_WARNINGS = 3;

  private final Condition condition;
  private final Condition.Check check;
  private final boolean orders;
  private final boolean ordersNumbers;
  private int held;
  private int unordered;
  private String unorderedText = "";
  private EventSample.@Nullable Item unorderedIn;

  ConditionPreview(Condition condition) {
    this.condition = condition;
    check = condition.compile();
    orders = ORDERS.contains(condition.op());
    ordersNumbers = orders && condition.comparesAs() == FieldValue.Kind.NUMBER;
  }

  String field() {
    return condition.field();
  }

  int held() {
    return held;
  }

  /** Called during a visit of the inputs. */
  void take(CounterInputs inputs, boolean holds, EventSample.Item item) {
    held += holds ? 1 : 0;
    FieldValue value = inputs.value(field());
    if (orders
        && value != null
        && !value.text().isEmpty()
        && ordersNumbers != inputs.isNumber(field())) {
      unordered++;
      unorderedText = value.text();
      unorderedIn = item;
    }
  }

  void warnOfValues(ObjectNode preview, SampledField sampled, EventSample.Item newest) {
    if (orders || condition.op() == Op.EXISTS || sampled.values().isEmpty()) {
      return;
    }
    // A condition's own count vouches for its operands when not all values were kept.
    boolean isNegated = condition.op() == Op.NE || condition.op() == Op.NOT_IN;
    if (!sampled.isComplete() && (isNegated || held > 0)) {
      return;
    }
    int warnings = 0;
    for (FieldValue operand : condition.operands().stream().limit(MAX_OPERANDS).toList()) {
      if (warnings < MAX_WARNINGS && !matchesAny(operand, sampled.values())) {
        warnings += warnOfValue(preview, operand, sampled, newest) ? 1 : 0;
      }
    }
  }

  /** {@code unit} is what was taken: events or elements. */
  void warnOfOrder(ObjectNode preview, String unit) {
    if (unordered == 0) {
      return;
    }
    String pattern =
        ordersNumbers
            ? "The filter compares %s with the number %s, but it is no number in %s of the sampled %s, such as %s. Those are filtered out."
            : "The filter compares %s with %s, which is text and no number, but it is a number in %s of the sampled %s, such as %s.";
    String operand = condition.operands().get(0).text();
    String message =
        pattern.formatted(
            quote(field()),
            ordersNumbers ? operand : quote(operand),
            unordered,
            unit,
            quote(unorderedText));
    new SampleWarning(preview, "unfit_for_order", message).about(field()).showing(unorderedIn);
  }

  private boolean matchesAny(FieldValue operand, Collection<FieldValue> values) {
    Condition.Check equal = new Condition(field(), Op.EQ, List.of(operand)).compile();
    boolean partly = condition.op() == Op.PREFIX || condition.op() == Op.CONTAINS;
    return values.stream().anyMatch(value -> equal.holds(value) || (partly && check.holds(value)));
  }

  /** A value that is merely absent may be rare, so it takes a sign of a mistake. */
  private boolean warnOfValue(
      ObjectNode preview, FieldValue operand, SampledField sampled, EventSample.Item newest) {
    String nearest = nearest(operand.text(), sampled.texts());
    boolean isOfAnotherKind =
        condition.op() != Op.PREFIX
            && condition.op() != Op.CONTAINS
            && sampled.values().stream().noneMatch(value -> kind(value) == kind(operand));
    if (nearest == null && !isOfAnotherKind) {
      return false;
    }
    String message =
        "The filter's value %s matches no %s in the sample, which has %s."
            .formatted(
                quote(operand.text()), quote(field()), SampleWarning.listed(sampled.texts()));
    new SampleWarning(preview, "unmatched_value", message)
        .about(field())
        .suggesting(operand.text(), nearest)
        .showing(newest);
    return true;
  }

  private @Nullable String nearest(String given, Collection<String> texts) {
    if (condition.op() == Op.PREFIX || condition.op() == Op.CONTAINS) {
      for (String text : texts) {
        int lastStart = condition.op() == Op.PREFIX ? 0 : text.length() - given.length();
        for (int start = 0; start <= lastStart; start++) {
          if (text.regionMatches(true, start, given, 0, given.length())) {
            String part = text.substring(start, start + given.length());
            return part.equals(given) ? null : part;
          }
        }
      }
    }
    return Spellings.nearestValue(given, texts);
  }

  /** As a condition sees it, to which "7" is a number and "true" a boolean. */
  private static FieldValue.Kind kind(FieldValue value) {
    if (value.text().equals("true") || value.text().equals("false")) {
      return FieldValue.Kind.BOOLEAN;
    }
    return value.number() == null ? FieldValue.Kind.STRING : FieldValue.Kind.NUMBER;
  }
}
