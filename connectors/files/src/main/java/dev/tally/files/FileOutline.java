package dev.tally.files;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.files.ColumnSamples.Cells;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** How a file was read, for a user to look over before it is sent. Not thread-safe. */
public final class FileOutline {
  private final EventFile file;
  private final ReadOptions options;
  private final LongSummaryStatistics seconds = new LongSummaryStatistics();
  private final Set<String> timeFields = new LinkedHashSet<>();
  private long untimed;
  private long inZone;

  /** For the first of the files. */
  public FileOutline(CheckedFiles files, ReadOptions options) {
    file = files.first();
    this.options = options;
  }

  /** As much as is known of an input whose check has refused it. */
  public static ObjectNode ofRefused(RereadableInput input) throws IOException {
    ColumnSamples samples = input.shape().firstRows();
    ObjectNode json = input.shape().toJson().put("moreColumns", samples.hasMore()).putNull("time");
    ArrayNode columns = json.putArray("columns");
    for (String name : samples.names()) {
      ObjectNode column = columns.addObject().put("name", name).putNull("readAs");
      column.putArray("fields");
      ArrayNode cells = column.putArray("samples");
      samples.rows().forEach(row -> cells.add(sample(row, name, null)));
    }
    return json;
  }

  /** Call it for each event that {@link CheckedFiles#forEach} gives, before it gives the next. */
  public void meetEvent() {
    if (file.maker().lastWasVoid()) {
      return;
    }
    RowTimes times = file.maker().times();
    RowTimes.Found found = times.last();
    if (found == null) {
      untimed++;
      return;
    }
    seconds.accept(found.time().getEpochSecond());
    timeFields.addAll(found.fields());
    inZone += times.lastTookZoneOption() ? 1 : 0;
  }

  /** The events without an id. */
  public long unidentified() {
    return file.unidentified();
  }

  /** Call it once all events are met. {@code reached} names the counters that some event is for. */
  public ObjectNode toJson(Set<String> reached) throws IOException, InterruptedException {
    // Two readings, so that no whole event is held while the columns are not all known.
    ColumnSamples samples = firstRows();
    ColumnRoles roles =
        new ColumnRoles(samples.names(), options, timeFields, file.hasIds(), reached);
    Map<String, List<@Nullable String>> sent = new HashMap<>();
    file.reread(
        ColumnSamples.ROWS,
        (event, line, serializer) -> {
          for (String name : samples.names()) {
            sent.computeIfAbsent(name, first -> new ArrayList<>())
                .add(ColumnSamples.shown(roles.sent(name, event)));
          }
        });

    ObjectNode json = file.input().shape().toJson().put("moreColumns", samples.hasMore());
    ArrayNode columns = json.putArray("columns");
    for (String name : samples.names()) {
      List<@Nullable String> values = sent.getOrDefault(name, List.of());
      ObjectNode column =
          columns.addObject().put("name", name).put("readAs", roles.readAs(name, values));
      column.set("fields", roles.fields(name));
      ArrayNode cells = column.putArray("samples");
      for (int i = 0; i < values.size(); i++) {
        cells.add(sample(samples.rows().get(i), name, values.get(i)));
      }
    }
    return json.set("time", times(roles));
  }

  private ColumnSamples firstRows() throws IOException, InterruptedException {
    ColumnSamples samples = file.input().shape().columns();
    AtomicReference<Cells> latest = new AtomicReference<>();
    file.reread(
        ColumnSamples.ROWS,
        row -> latest.set(ColumnSamples.cellsOf(row)),
        (event, line, serializer) -> samples.add(requireNonNull(latest.get())));
    return samples;
  }

  private ObjectNode times(ColumnRoles roles) {
    DateOrder order = file.maker().times().dateOrder();
    boolean timed = seconds.getCount() > 0;
    ObjectNode json =
        Json.object()
            .put("zone", options.zone().getId())
            .put("zoneColumn", roles.zoneColumn())
            .put("dateOrder", order == null ? null : order.name().toLowerCase(Locale.ROOT))
            .put("earliest", timed ? Long.valueOf(seconds.getMin()) : null)
            .put("latest", timed ? Long.valueOf(seconds.getMax()) : null)
            .put("untimed", untimed)
            .put("inZone", inZone);
    roles.timeColumns().forEach(json.putArray("columns")::add);
    return json;
  }

  private static ObjectNode sample(Cells row, String column, @Nullable String sent) {
    return Json.object()
        .put("line", row.line())
        .put("cell", row.byColumn().get(column))
        .put("sent", sent);
  }
}
