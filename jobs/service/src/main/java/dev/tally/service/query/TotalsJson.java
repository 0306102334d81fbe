package dev.tally.service.query;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tally.json.Json;
import dev.tally.service.http.Reply;
import dev.tally.service.query.scan.GroupRow;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Totals as JSON. The rows come last, so a client that streams them knows all else first. */
final class TotalsJson implements RowFormat<GroupRow> {
  private final TotalsRequest asked;
  private final boolean isFinal;
  private final boolean hasMore;
  private final JsonGenerator out;

  TotalsJson(TotalsRequest asked, boolean isFinal, boolean hasMore, OutputStream stream)
      throws IOException {
    this.asked = asked;
    this.isFinal = isFinal;
    this.hasMore = hasMore;
    out = Json.MAPPER.createGenerator(stream);
  }

  @Override
  public void head(List<String> notes) throws IOException {
    out.writeStartObject();
    out.writeStringField("counter", asked.counter().name());
    out.writeNumberField("fromTime", asked.bounds().from());
    out.writeNumberField("toTime", asked.bounds().to());
    if (asked.step() != null) {
      out.writeStringField("step", asked.step().label());
      out.writeStringField("zone", QueryBounds.zoneName(asked.zone()));
    }
    FinalMark.writeTo(out, isFinal);
    Notes.writeTo(out, notes);
    if (asked.query().top() > 0) {
      out.writeBooleanField("more", hasMore);
    }
    out.writeArrayFieldStart("rows");
  }

  @Override
  public void rows(List<GroupRow> rows) throws IOException {
    List<String> fields = asked.query().groupBy();
    for (GroupRow row : rows) {
      out.writeStartObject();
      out.writeObjectFieldStart("dimensions");
      for (int i = 0; i < fields.size(); i++) {
        out.writeStringField(fields.get(i), row.values().get(i));
      }
      out.writeEndObject();
      if (asked.step() != null) {
        out.writeNumberField("time", row.stepStart());
      }
      row.figure().writeTo(out);
      out.writeEndObject();
    }
    out.flush();
  }

  @Override
  public void end() throws IOException {
    out.writeEndArray();
    out.writeEndObject();
    out.close();
  }

  @Override
  public Reply reply(byte[] body, List<String> notes) {
    return Reply.json(body);
  }
}
