package dev.tally.service.query;

import dev.tally.counter.Catalog;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.service.query.read.ReadPath;
import dev.tally.service.query.scan.TotalsScan;
import dev.tally.settings.Settings.Role;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** {@code /v1/totals}, as JSON or CSV. */
record TotalsRoute(Supplier<Catalog> catalog, ReadPath reads, Clock clock) {
  Route route() {
    return Route.get("/v1/totals", Role.READ, this::answer)
        .withParameters(
            "counter",
            Lookup.DIMENSION + "*",
            "groupBy",
            "fromTime",
            "toTime",
            "zone",
            "step",
            "top",
            "p",
            "format")
        .withRepeats();
  }

  private CompletableFuture<Reply> answer(Request request) {
    Instant now = clock.instant();
    TotalsRequest asked = TotalsRequest.of(request, catalog.get(), now);
    TotalsFormat.Choice format = CsvAnswer.isWanted(request) ? TotalsCsv::new : TotalsJson::new;
    return reads.scan(
        asked.counter(),
        now,
        request.client(),
        reader ->
            TotalsScan.start(reader, asked.query())
                .thenCompose(answer -> new TotalsBody(asked, answer, format).start()));
  }
}
