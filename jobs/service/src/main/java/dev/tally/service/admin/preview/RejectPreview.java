package dev.tally.service.admin.preview;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.tally.event.Reject;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Why a draft rejects events of a sample, with the newest example of each cause. */
final class RejectPreview {
  private static final int SHOWN = 20;

  /** Messages that differ only in a quoted value or a time are one cause. */
  private static final Pattern FIELD =
      Pattern.compile("^The (field \".*?\"|expression \".*\" \\w+)");

  private record Refused(Reject reject, EventSample.Item example, int count) {}

  private final Map<String, Refused> causes = new LinkedHashMap<>();

  void take(EventSample.Item item, Reject reject) {
    Matcher field = FIELD.matcher(reject.message());
    causes.merge(
        reject.code() + (field.find() ? field.group() : ""),
        new Refused(reject, item, 1),
        (before, newest) -> new Refused(reject, item, before.count + 1));
  }

  void addTo(ArrayNode rejects) {
    causes.values().stream()
        .sorted(Comparator.comparingInt(Refused::count).reversed())
        .limit(SHOWN)
        .forEach(
            cause ->
                rejects
                    .addObject()
                    .put("code", cause.reject.code().label())
                    .put("message", cause.reject.message())
                    .put("count", cause.count)
                    .put("origin", cause.example.origin())
                    .put("event", cause.example.text()));
  }
}
