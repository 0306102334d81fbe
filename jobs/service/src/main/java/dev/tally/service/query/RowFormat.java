package dev.tally.service.query;

import dev.tally.service.http.Reply;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes one answer that is a list of rows: its head, its rows, and its end. */
interface RowFormat<R> {
  interface Choice<R> {
    RowFormat<R> open(OutputStream stream) throws IOException;
  }

  void head(List<String> notes) throws IOException;

  /** All of them have reached the stream when it returns. */
  void rows(List<R> rows) throws IOException;

  void end() throws IOException;

  /** With the first of the bytes, or all. */
  Reply reply(byte[] body, List<String> notes);
}
