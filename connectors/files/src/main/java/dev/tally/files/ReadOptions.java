package dev.tally.files;

import java.nio.charset.Charset;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How to turn rows into events. What is null is found in the file.
 *
 * @param type the type of every event. With it a row is only data, and without it a row is an event
 * @param skipBroken whether a broken row is left out, and does not refuse its file
 * @param amend whether a row amends the event with its id, unless it says that it voids it
 * @param source that of every event, in place of its own
 */
public record ReadOptions(
    @Nullable String type,
    @Nullable String timeField,
    @Nullable String idField,
    ZoneId zone,
    @Nullable DateOrder dateOrder,
    @Nullable DecimalMark decimalMark,
    @Nullable Charset encoding,
    CountedFields fields,
    boolean skipBroken,
    boolean amend,
    @Nullable String source) {

  String timeName() {
    return timeField == null ? "time" : timeField;
  }
}
