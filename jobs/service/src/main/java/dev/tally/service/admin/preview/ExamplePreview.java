package dev.tally.service.admin.preview;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.bucket.Increment;
import dev.tally.counter.CounterDefinition;
import dev.tally.counter.FieldValue;
import dev.tally.event.CounterInputs;
import dev.tally.json.Decimals;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/** The last few events that a draft counts, and what each adds to which key. */
final class ExamplePreview {
  private static final int EVENTS = 3;
  private static final int ADDITIONS = 4;
  private static final int SHOWN_CHARS = 255;

  private record Example(EventSample.Item item, List<Increment> increments) {}

  private final CounterDefinition draft;
  private final Deque<Example> newestFirst = new ArrayDeque<>();

  ExamplePreview(CounterDefinition draft) {
    this.draft = draft;
  }

  void take(EventSample.Item item, List<Increment> increments) {
    if (!increments.isEmpty()) {
      newestFirst.addFirst(new Example(item, increments));
      if (newestFirst.size() > EVENTS) {
        newestFirst.removeLast();
      }
    }
  }

  void addTo(ObjectNode preview) {
    ArrayNode examples = preview.putArray("examples");
    for (Example example : newestFirst) {
      List<Increment> increments = example.increments;
      ObjectNode json =
          examples
              .addObject()
              .put("origin", example.item.origin())
              .put("event", example.item.text())
              .put("bucket", draft.resolution().floor(increments.get(0).time().getEpochSecond()))
              .put("additionCount", increments.size());
      ArrayNode array = json.putArray("additions");
      List<ObjectNode> additions = new ArrayList<>();
      for (Increment increment : increments.subList(0, Math.min(ADDITIONS, increments.size()))) {
        additions.add(describe(increment, array.addObject()));
      }
      if (draft.valueExpression() != null && example.item.type() != null) {
        addOperands(example.item, additions);
      }
    }
  }

  private ObjectNode describe(Increment increment, ObjectNode json) {
    json.put("key", increment.key());
    draft.template().dimensions(increment.key()).forEach(json.putObject("dimensions")::put);
    String member = increment.member();
    if (member == null) {
      return json.put("value", Decimals.canonical(increment.value()));
    }
    return json.put("member", shortened(member));
  }

  /** The event was counted, so what passes the filter gave the increments, in their order. */
  private void addOperands(EventSample.Item item, List<ObjectNode> additions) {
    CounterInputs inputs = new CounterInputs(draft, draft.numberFields());
    Deque<ObjectNode> waiting = new ArrayDeque<>(additions);
    inputs.visit(
        item.event(),
        () -> {
          if (!waiting.isEmpty()
              && IntStream.range(0, draft.filter().size()).allMatch(inputs::holds)) {
            ObjectNode operands = waiting.removeFirst().putObject("operands");
            for (String field : draft.numberFields()) {
              FieldValue value = inputs.value(field);
              operands.put(field, value == null ? "" : shortened(value.text()));
            }
          }
        });
  }

  private static String shortened(String text) {
    return text.codePointCount(0, text.length()) <= SHOWN_CHARS
        ? text
        : text.substring(0, text.offsetByCodePoints(0, SHOWN_CHARS)) + "…";
  }
}
