package dev.tally.service.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tally.bucket.LedgerLine;
import dev.tally.counter.Counter;
import dev.tally.event.EventIds;
import dev.tally.json.Decimals;
import dev.tally.service.http.Reply;
import dev.tally.service.query.scan.NumberedLine;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;
import org.apache.commons.csv.CSVFormat;

/** A key's lines as CSV. A cell that a line lacks is empty. */
record LinesCsv(Counter counter, ZoneId zone, boolean isFinal, OutputStream out)
    implements RowFormat<NumberedLine> {
  @Override
  public void head(List<String> notes) throws IOException {
    out.write("time,id,source,value,kind,eventTime\r\n".getBytes(UTF_8));
  }

  @Override
  public void rows(List<NumberedLine> rows) throws IOException {
    StringBuilder text = new StringBuilder();
    for (NumberedLine row : rows) {
      LedgerLine line = row.line();
      String identity = line.identity();
      CSVFormat.RFC4180.printRecord(
          text,
          CsvAnswer.time(line.time(), zone),
          identity == null ? "" : CsvAnswer.text(EventIds.id(identity)),
          identity == null ? "" : CsvAnswer.text(requireNonNullElse(EventIds.source(identity), "")),
          Decimals.canonical(line.value()).toPlainString(),
          line.kind().label(),
          line.eventTime() == line.time() ? "" : CsvAnswer.time(line.eventTime(), zone));
    }
    out.write(text.toString().getBytes(UTF_8));
  }

  @Override
  public void end() {}

  @Override
  public Reply reply(byte[] body, List<String> notes) {
    return CsvAnswer.reply(counter, body, notes, isFinal);
  }
}
