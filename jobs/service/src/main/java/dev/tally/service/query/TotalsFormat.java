package dev.tally.service.query;

import dev.tally.service.http.Reply;
import dev.tally.service.query.scan.GroupRow;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes one answer of {@code /v1/totals}: its head, its rows, and its end. */
interface TotalsFormat {
  interface Choice {
    TotalsFormat open(TotalsRequest asked, OutputStream stream) throws IOException;
  }

  void head(List<String> notes, boolean hasMore) throws IOException;

  /** All of them have reached the stream when it returns. */
  void rows(List<GroupRow> rows) throws IOException;

  void end() throws IOException;

  /** With the first of the bytes, or all. */
  Reply reply(byte[] body, List<String> notes);
}
