package dev.tally.service.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.counter.CounterRecord;
import dev.tally.counter.CounterWarnings;
import dev.tally.json.Json;
import dev.tally.mysql.CounterRow;
import dev.tally.service.http.Reply;
import dev.tally.store.InputPosition;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A counter as the API shows it.
 *
 * @param fields the row, or the version in force while the row is invalid
 * @param answer the topic's record for the row as it is now; null until the config job has seen it
 * @param countingSince 0 if the counter is not in force
 * @param tag follows the row even while it is invalid, so that no verdict on it changes the tag
 */
record CounterView(
    int id, ObjectNode fields, Catalog.@Nullable Entry answer, long countingSince, CounterTag tag) {

  enum CounterStatus {
    PENDING,
    BACKFILLING,
    ACTIVE,
    PAUSED,
    INVALID
  }

  static CounterView of(CounterRow row, Catalog catalog) {
    Catalog.Entry entry = catalog.entry(row.id());
    Counter inForce = catalog.byId(row.id());
    long since = entry == null || inForce == null ? 0 : entry.record().countingSince();
    if (entry == null
        || (entry.record().understood() && !entry.record().revision().equals(row.revision()))) {
      ObjectNode written = row.toJson().put("closedBefore", row.closingsGiven(catalog).before());
      return new CounterView(row.id(), written, null, since, CounterTag.of(row));
    }
    ObjectNode fields = inForce == null ? row.toJson() : CounterJson.write(inForce.definition());
    return new CounterView(row.id(), fields, entry, since, CounterTag.of(row));
  }

  /** By the topic alone. */
  static CounterView of(Counter counter, Catalog catalog) {
    Catalog.Entry entry = Objects.requireNonNull(catalog.entry(counter.id()));
    return new CounterView(
        counter.id(),
        CounterJson.write(counter.definition()),
        entry,
        entry.record().countingSince(),
        CounterTag.of(counter.id(), counter.definition()));
  }

  String name() {
    return fields.path("name").asText();
  }

  @Nullable String error() {
    return answer == null ? null : answer.record().error();
  }

  CounterStatus status(InputPosition job) {
    if (answer == null) {
      return CounterStatus.PENDING;
    }
    CounterRecord record = answer.record();
    if (record.error() != null) {
      return CounterStatus.INVALID;
    }
    if (job.configVersion() < answer.version()) {
      return CounterStatus.PENDING;
    }
    if (fields.path("paused").asBoolean()) {
      return CounterStatus.PAUSED;
    }
    return job.backfills().containsKey(id) ? CounterStatus.BACKFILLING : CounterStatus.ACTIVE;
  }

  Reply toReply(int status, InputPosition job) {
    return Reply.json(status, toJson(job)).withHeader("ETag", tag.quoted());
  }

  ObjectNode toJson(InputPosition job) {
    CounterStatus status = status(job);
    ObjectNode json = Json.object().put("id", id);
    json.setAll(fields);
    json.put("status", status.name().toLowerCase(Locale.ROOT));
    if (status == CounterStatus.INVALID) {
      json.put("statusReason", error());
    }
    if (answer != null && error() == null && answer.record().definition() != null) {
      CounterWarnings.addTo(json, answer.record().definition());
    }
    json.put("countingSince", countingSince == 0 ? null : Long.valueOf(countingSince));
    InputPosition.Backfill backfill = job.backfills().get(id);
    if (status == CounterStatus.BACKFILLING && backfill != null) {
      json.putObject("backfillProgress")
          .put("remaining", backfill.remaining())
          .put("total", backfill.total());
    }
    return json;
  }
}
