package dev.tally.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.net.http.HttpResponse;
import java.util.function.Function;
import org.apache.commons.io.output.TaggedWriter;

/** Prints an answer of any size as it arrives, and fails if less than the whole was printed. */
final class LongOutput {
  interface Printing {
    void to(Writer out) throws IOException, InterruptedException;
  }

  private LongOutput() {}

  /** {@code cause} says what a failure of the service means to the user. */
  static void print(PrintWriter output, Function<IOException, String> cause, Printing printing)
      throws IOException, InterruptedException {
    TaggedWriter out = new TaggedWriter(StandardOutput.strict(output));
    try {
      printing.to(out);
      out.flush();
    } catch (IOException e) {
      if (!out.isCauseOf(e)) {
        throw new IOException("The output is incomplete: " + cause.apply(e), e);
      }
      if (!StandardOutput.readerLeft(e)) {
        throw new IOException("The output is incomplete: " + e.getMessage() + ".", e);
      }
    }
  }

  /** Closing the body before its end drops the connection, which stops the service's reads. */
  static void download(HttpResponse<InputStream> answer, PrintWriter output, BodyPrinting printing)
      throws IOException, InterruptedException {
    try (Reader body = new InputStreamReader(answer.body(), UTF_8)) {
      print(
          output,
          failure -> "the service's answer broke off. Its log may say why.",
          out -> printing.copy(body, out));
    }
  }

  interface BodyPrinting {
    void copy(Reader body, Writer out) throws IOException;
  }

  /** Unchanged in a file or a pipe. */
  static void copyCsv(Reader body, Writer out) throws IOException {
    body.transferTo(Terminal.isOn(1) ? new EscapingWriter(out) : out);
  }
}
