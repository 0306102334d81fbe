package dev.tally.service.http;

import static dev.tally.json.InvalidInput.quote;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.netty.handler.codec.TooLongFrameException;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Takes a request through its route's checks to the endpoint, and sends what comes back. */
final class Dispatcher {
  private static final int BODY_BYTES_UNDER_WAY = 64 << 20;
  private static final long LINGER_MILLIS = 5_000;
  private static final Duration[] LATENCY_BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** Every label comes from a mounted route, so requests cannot add series. */
  private record Labels(String method, String route, int status) {}

  private final Vertx vertx;
  private final AccessControl access;
  private final MeterRegistry meters;
  private final Semaphore room = new Semaphore(BODY_BYTES_UNDER_WAY);
  private final Map<Labels, Timer> timers = new ConcurrentHashMap<>();

  Dispatcher(Vertx vertx, AccessControl access, MeterRegistry meters) {
    this.vertx = vertx;
    this.access = access;
    this.meters = meters;
  }

  Handler<HttpServerRequest> handler(List<Route> routes) {
    Router router = router(routes);
    return request -> {
      try {
        access.checkHost(request.headers());
      } catch (Problem foreign) {
        refuse(request, foreign);
        return;
      }
      router.handle(request);
    };
  }

  private Router router(List<Route> routes) {
    Map<String, Map<String, Route>> byPath = new LinkedHashMap<>();
    for (Route route : routes) {
      byPath.computeIfAbsent(route.path(), path -> new TreeMap<>()).put(route.method(), route);
    }
    Router router = Router.router(vertx);
    byPath.forEach(
        (path, methods) ->
            router
                .route(path.replaceAll("\\{(\\w+)}", ":$1"))
                .handler(context -> dispatch(context, methods)));
    return router
        .errorHandler(400, context -> refuse(context.request(), badUrl()))
        .errorHandler(404, context -> refuse(context.request(), noRoute(context.request())))
        .errorHandler(500, context -> refuse(context.request(), Problem.of(context.failure())));
  }

  /** Answers what the HTTP decoder could not read. The connection is of no further use. */
  void refuseUnreadable(HttpServerRequest request) {
    Problem problem =
        request.decoderResult().cause() instanceof TooLongFrameException
            ? new Problem(Problem.Code.TOO_LARGE, "The URL or the headers are over 16 KiB.")
            : new Problem(Problem.Code.INVALID_REQUEST, "The request is not valid HTTP/1.1.");
    write(request, problem.toReply().withHeader("Connection", "close"))
        .onComplete(sent -> request.connection().close());
  }

  private void dispatch(RoutingContext context, Map<String, Route> methods) {
    long began = System.nanoTime();
    HttpServerRequest request = context.request();
    String method = request.method().name();
    Route route = methods.get(method.equals("HEAD") ? "GET" : method);
    if (route == null) {
      String allowed = String.join(", ", methods.keySet());
      Problem problem =
          new Problem(
              Problem.Code.METHOD_NOT_ALLOWED,
              "This path takes " + allowed + ", not " + quote(method) + ".");
      send(request, null, problem.toReply().withHeader("Allow", allowed), began);
      return;
    }
    BodyReceiver upload = new BodyReceiver(request, route, room);
    answer(context, route, upload)
        .otherwise(failure -> Problem.of(failure).toReply())
        .onSuccess(
            reply -> {
              upload.release();
              send(request, route, reply, began);
            });
  }

  private Future<Reply> answer(RoutingContext context, Route route, BodyReceiver upload) {
    HttpServerRequest http = context.request();
    try {
      String tokenName = access.check(route, http.headers());
      Map<String, String> parameters = QueryString.parse(http.query(), route);
      return upload
          .read(vertx)
          .map(
              body ->
                  new Request(context.pathParams(), parameters, http.headers(), tokenName, body))
          .compose(
              request ->
                  Future.fromCompletionStage(
                      route.endpoint().answer(request), vertx.getOrCreateContext()));
    } catch (RuntimeException refused) {
      return Future.failedFuture(refused);
    }
  }

  private void refuse(HttpServerRequest request, Problem problem) {
    send(request, null, problem.toReply(), System.nanoTime());
  }

  private void send(HttpServerRequest request, @Nullable Route route, Reply reply, long began) {
    Labels labels =
        route == null
            ? new Labels("other", "other", reply.status())
            : new Labels(route.method(), route.path(), reply.status());
    timers
        .computeIfAbsent(labels, this::timer)
        .record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
    if (request.response().closed()) {
      return;
    }
    if (!request.isEnded() && BodyReceiver.isAnnounced(request)) {
      // Closing on a client that is still sending would reset the connection and lose the reply.
      long linger = vertx.setTimer(LINGER_MILLIS, id -> request.connection().close());
      request.handler(unwanted -> {}).endHandler(end -> vertx.cancelTimer(linger));
      request.response().putHeader("Connection", "close");
    }
    write(request, reply);
  }

  private static Future<Void> write(HttpServerRequest request, Reply reply) {
    HttpServerResponse response =
        request
            .response()
            .setStatusCode(reply.status())
            .putHeader("Cache-Control", "no-store")
            .putHeader("X-Content-Type-Options", "nosniff");
    reply.headers().forEach(response::putHeader);
    return response.end(Buffer.buffer(reply.body()));
  }

  private Timer timer(Labels labels) {
    return Timer.builder("tally.http.requests")
        .description("Time from a request's arrival to its answer")
        .tags("method", labels.method, "route", labels.route, "status", "" + labels.status)
        .serviceLevelObjectives(LATENCY_BUCKETS)
        .register(meters);
  }

  private static Problem badUrl() {
    return new Problem(
        Problem.Code.INVALID_REQUEST, "The URL has a % that starts no escape, or Host is missing.");
  }

  private static Problem noRoute(HttpServerRequest request) {
    return new Problem(
        Problem.Code.NOT_FOUND,
        "There is no route " + quote(String.valueOf(request.path())) + ". See /openapi.json.");
  }
}
