package dev.tally.service.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.service.http.Reply;
import dev.tally.service.query.scan.GroupRow;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.jspecify.annotations.Nullable;

/**
 * Totals as CSV: the fields that they are grouped by, the time if they have steps, and the value.
 */
final class TotalsCsv implements RowFormat<GroupRow> {
  private final TotalsRequest asked;
  private final boolean isFinal;
  private final OutputStream out;

  TotalsCsv(TotalsRequest asked, boolean isFinal, OutputStream out) {
    this.asked = asked;
    this.isFinal = isFinal;
    this.out = out;
  }

  @Override
  public void head(List<String> notes) throws IOException {
    StringBuilder text = new StringBuilder();
    line(text, asked.query().groupBy(), asked.step() == null ? null : "time", "value");
    out.write(text.toString().getBytes(UTF_8));
  }

  @Override
  public void rows(List<GroupRow> rows) throws IOException {
    StringBuilder text = new StringBuilder();
    for (GroupRow row : rows) {
      String time = asked.step() == null ? null : CsvAnswer.time(row.stepStart(), asked.zone());
      line(text, row.values(), time, CsvAnswer.value(row.figure()));
    }
    out.write(text.toString().getBytes(UTF_8));
  }

  @Override
  public void end() {}

  @Override
  public Reply reply(byte[] body, List<String> notes) {
    return CsvAnswer.reply(asked.counter(), body, notes, isFinal);
  }

  private static void line(
      StringBuilder text, List<String> texts, @Nullable String time, String value)
      throws IOException {
    List<String> cells = new ArrayList<>(texts.size() + 2);
    texts.forEach(one -> cells.add(CsvAnswer.text(one)));
    if (time != null) {
      cells.add(time);
    }
    cells.add(value);
    CSVFormat.RFC4180.printRecord(text, cells.toArray());
  }
}
