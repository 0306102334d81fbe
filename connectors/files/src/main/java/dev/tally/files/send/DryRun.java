package dev.tally.files.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tally.files.CheckedFiles;
import dev.tally.files.ForecastSum;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a send would come to. The service judges the events, since a producer may not read the
 * counters' definitions. It remembers nothing between requests, so repeats go in batches of their
 * own.
 */
public final class DryRun {
  private static final int SHOWN_EVENTS = 5;
  private static final int SHOWN_CHARS = 1_000;

  private final List<String> notes;
  private final Summary summary;
  private final List<String> firstEvents = new ArrayList<>();
  private final ForecastSum forecast = new ForecastSum();

  private DryRun(CheckedFiles files) {
    notes = files.notes();
    summary = new Summary(Summary.Rows.of(files));
  }

  static DryRun of(
      CheckedFiles files, Destination destination, @Nullable String counter, SendWatcher watcher)
      throws IOException, InterruptedException {
    DryRun run = new DryRun(files);
    Summary ofRepeats = new Summary(Summary.Rows.NONE);
    try (Uploader firsts = Uploader.forDryRun(destination, counter, run.into(run.summary, false));
        Uploader repeats = Uploader.forDryRun(destination, counter, run.into(ofRepeats, true))) {
      files.forEach(
          (event, from, line, repeat) -> {
            if (run.firstEvents.size() < SHOWN_EVENTS) {
              run.firstEvents.add(new String(event, UTF_8));
            }
            (repeat ? repeats : firsts).add(event, from.name(), line);
            watcher.trying(event, from, repeat);
          });
      firsts.finish();
      repeats.finish();
    }
    run.summary.addRepeats(ofRepeats);
    return run;
  }

  public Summary summary() {
    return summary;
  }

  /** What each counter would take, in the order of their names. */
  public List<ObjectNode> counters() {
    return forecast.counters();
  }

  /** The first events, the long ones cut short. */
  public List<String> shownEvents() {
    return firstEvents.stream().map(DryRun::shortened).toList();
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object().put("dryRun", true).put("sent", 0);
    ObjectNode sums = summary.toJson();
    json.set("events", sums.remove("sent"));
    json.setAll(sums);
    json.putArray("counters").addAll(forecast.counters());
    ArrayNode events = json.putArray("firstEvents");
    firstEvents.forEach(event -> events.addRawValue(new RawValue(event)));
    notes.forEach(json.putArray("notes")::add);
    return json;
  }

  /** Each uploader calls its own from its thread. */
  private Uploader.Receipts into(Summary own, boolean repeats) {
    return (answer, file, lines) -> {
      own.add(answer, file, lines);
      synchronized (forecast) {
        forecast.add(answer.path("counters"), repeats);
      }
    };
  }

  private static String shortened(String event) {
    return event.codePointCount(0, event.length()) <= SHOWN_CHARS
        ? event
        : event.substring(0, event.offsetByCodePoints(0, SHOWN_CHARS)) + "…";
  }
}
