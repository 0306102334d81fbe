package dev.tally.cli.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.Writer;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.io.input.TeeReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code tally totals}. An answer may have millions of rows, so each form prints as it reads. */
@Command(name = "totals", description = "Fold a counter's keys, in all or by group.")
public final class TotalsCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "COUNTER", description = "The counter's name.")
  private String counter = "";

  @Option(
      names = "--where",
      paramLabel = "F=V",
      converter = FieldAndValue.Converter.class,
      description = "Only keys with this value. Repeat it for more values or fields.")
  private List<FieldAndValue> where = new ArrayList<>();

  @Option(
      names = "--group-by",
      paramLabel = "F,...",
      description = "A row for each combination of these fields of the template.")
  private List<String> groupBy = new ArrayList<>();

  @Option(names = "--top", paramLabel = "N", description = "Only the largest groups.")
  private @Nullable Integer top;

  @Option(names = "--csv", description = "Print the service's answer as CSV.")
  private boolean csv;

  @Mixin private final RangeOptions range = new RangeOptions();
  @Mixin private final ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (csv && service.printsJson()) {
      throw new ParameterException(spec.commandLine(), "Give --csv or --json, not both.");
    }
    String path = "/v1/totals?" + ServiceClient.parameters(query());
    HttpResponse<InputStream> answer =
        service.client().download(path, csv ? "text/csv" : "application/json");
    service.printNotes(answer.headers());
    LongOutput.download(answer, spec.commandLine().getOut(), this::print);
    return 0;
  }

  private ObjectNode query() {
    ObjectNode query = range.toJson().put("counter", counter);
    where.forEach(only -> query.withArrayProperty("dim." + only.field()).add(only.value()));
    return query
        .put("groupBy", groupBy.isEmpty() ? null : String.join(",", groupBy))
        .put("top", top)
        .put("format", csv ? "csv" : null)
        .removeNulls();
  }

  private void print(Reader body, Writer out) throws IOException {
    if (csv) {
      LongOutput.copyCsv(body, out);
    } else if (service.printsJson()) {
      TotalsReader totals = new TotalsReader(new TeeReader(body, new EscapingWriter(out)));
      service.printNotes(totals.head());
      totals.skipRows();
      out.write(System.lineSeparator());
    } else {
      TotalsReader totals = new TotalsReader(body);
      service.printNotes(totals.head());
      new TotalsTable(totals, out).print().forEach(service::note);
    }
  }
}
