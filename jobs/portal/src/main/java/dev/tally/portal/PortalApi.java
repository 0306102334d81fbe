package dev.tally.portal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tally.commit.Standing;
import dev.tally.http.Api;
import dev.tally.http.Problem;
import dev.tally.http.Request;
import dev.tally.http.Route;
import dev.tally.kafka.CatalogFollower;
import dev.tally.model.Catalog;
import dev.tally.scylla.CqlEraser;
import dev.tally.settings.Settings;
import java.security.MessageDigest;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counter management, to mount on an {@link dev.tally.http.HttpService}. */
public final class PortalApi implements Api, AutoCloseable {
  private final CatalogFollower counters;
  private final CompletableFuture<Void> countersRead;
  private final Database database;
  private final CounterRoutes routes;
  private final PreviewRoutes previews;
  private final History history;
  private final List<Chore> chores;

  /**
   * Waits for no server.
   *
   * @param counters stays the caller's to close. Share it with the query routes of this process, so
   *     that they know every counter that reads {@code active}
   * @param standing asks the store where the rollup job stands, as {@code StoreReader::standing}
   */
  public PortalApi(
      Settings settings, CatalogFollower counters, Supplier<CompletableFuture<Standing>> standing) {
    this.counters = counters;
    countersRead = counters.ready();
    database = new Database(settings.mysql());
    routes =
        new CounterRoutes(
            database,
            this::catalog,
            new JobPosition(standing),
            request -> tokenName(request, settings.auth()));
    previews = new PreviewRoutes(settings, this::catalog);
    history = new History(database);
    CqlEraser eraser = new CqlEraser(settings.store());
    Purge purge = new Purge(standing, eraser, Clock.systemUTC());
    chores =
        List.of(
            new Chore("purge", () -> purge.pass(counters.catalog()), eraser::close),
            new Chore("history", () -> history.follow(counters.catalog()), () -> {}));
  }

  @Override
  public List<Route> routes() {
    List<Route> all = new ArrayList<>(routes.routes());
    all.addAll(previews.routes());
    all.add(history.route());
    return all;
  }

  @Override
  public boolean isReady() {
    return countersRead.isDone() && !countersRead.isCompletedExceptionally();
  }

  @Override
  public void close() {
    chores.forEach(Chore::close);
    previews.close();
    database.close();
  }

  /** The request has passed its route's check, so this only tells the known tokens apart. */
  private static @Nullable String tokenName(Request request, Settings.Auth auth) {
    byte[] given =
        request.header("Authorization").replaceFirst("^\\S+", "").strip().getBytes(ISO_8859_1);
    return auth.tokens().stream()
        .filter(token -> MessageDigest.isEqual(given, token.token().reveal().getBytes(UTF_8)))
        .map(Settings.Token::name)
        .findFirst()
        .orElse(null);
  }

  private Catalog catalog() {
    if (!isReady()) {
      throw new Problem(Problem.Code.UNAVAILABLE, "The counters have not been read from Kafka.");
    }
    return counters.catalog();
  }
}
