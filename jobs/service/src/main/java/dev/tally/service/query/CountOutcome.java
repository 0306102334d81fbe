package dev.tally.service.query;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tally.bucket.Aggregate;
import dev.tally.bucket.Figure;
import dev.tally.json.Json;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import java.io.IOException;
import java.util.List;

/**
 * What became of one lookup. It writes its own JSON, since a tree costs more than a cached total.
 */
sealed interface CountOutcome {
  /** Enough for most, so that the buffer seldom grows. */
  int USUAL_BYTES = 128;

  void writeTo(JsonGenerator out) throws IOException;

  record Counted(Lookup lookup, Figure figure, boolean isFinal, List<String> notes)
      implements CountOutcome {
    private static final SerializableString KEY = new SerializedString("key");
    private static final SerializableString COUNTER = new SerializedString("counter");
    private static final SerializableString FROM_TIME = new SerializedString("fromTime");
    private static final SerializableString TO_TIME = new SerializedString("toTime");

    Counted(Lookup lookup, Aggregate total, boolean isFinal) {
      this(lookup, total.figure(lookup.percentile()), isFinal, lookup.notes(total.hasData()));
    }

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
      figure.writeTo(out);
      FinalMark.writeTo(out, isFinal);
      Notes.writeTo(out, notes);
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
    return Reply.json(USUAL_BYTES, this::writeTo);
  }

  /** The answer to a batch. */
  static Reply toReply(List<CountOutcome> outcomes) {
    return Reply.json(
        USUAL_BYTES * outcomes.size(),
        out -> {
          out.writeStartObject();
          out.writeArrayFieldStart("results");
          for (CountOutcome outcome : outcomes) {
            outcome.writeTo(out);
          }
          out.writeEndArray();
          out.writeEndObject();
        });
  }
}
