package dev.tally.service.query;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tally.json.Json;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of one lookup. It writes its own JSON, since a tree costs more than a cached total.
 */
sealed interface CountOutcome {
  /** Enough for most, so that the buffer seldom grows. */
  int USUAL_BYTES = 128;

  void writeTo(JsonGenerator out) throws IOException;

  record Counted(Lookup lookup, @Nullable BigDecimal value) implements CountOutcome {
    private static final SerializableString KEY = new SerializedString("key");
    private static final SerializableString COUNTER = new SerializedString("counter");
    private static final SerializableString FROM_TIME = new SerializedString("fromTime");
    private static final SerializableString TO_TIME = new SerializedString("toTime");
    private static final SerializableString VALUE = new SerializedString("value");

    @Override
    public void writeTo(JsonGenerator out) throws IOException {
      out.writeStartObject();
      out.writeFieldName(KEY);
      out.writeString(lookup.target().key());
      out.writeFieldName(COUNTER);
      out.writeString(lookup.target().counter().name());
      out.writeFieldName(FROM_TIME);
      out.writeNumber(lookup.bounds().from());
      out.writeFieldName(TO_TIME);
      out.writeNumber(lookup.bounds().to());
      out.writeFieldName(VALUE);
      out.writeNumber(value);
      out.writeEndObject();
    }
  }

  record Failed(Problem problem) implements CountOutcome {
    @Override
    public void writeTo(JsonGenerator out) throws IOException {
      out.writeTree(Json.object().set("error", problem.toJson()));
    }
  }

  default Reply toReply() {
    ByteArrayOutputStream body = new ByteArrayOutputStream(USUAL_BYTES);
    try (JsonGenerator out = Json.MAPPER.createGenerator(body)) {
      writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Reply.json(body.toByteArray());
  }

  /** The answer to a batch. */
  static Reply toReply(List<CountOutcome> outcomes) {
    ByteArrayOutputStream body = new ByteArrayOutputStream(USUAL_BYTES * outcomes.size());
    try (JsonGenerator out = Json.MAPPER.createGenerator(body)) {
      out.writeStartObject();
      out.writeArrayFieldStart("results");
      for (CountOutcome outcome : outcomes) {
        outcome.writeTo(out);
      }
      out.writeEndArray();
      out.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Reply.json(body.toByteArray());
  }
}
