package dev.tally.service.http;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.settings.Settings.Role;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.netty.handler.codec.TooLongFrameException;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Takes a request through its route's checks to the endpoint, and sends what comes back. */
final class Dispatcher {
  /** In the metrics, for a request whose client went first. It is nginx's number for that. */
  static final int CLIENT_GONE = 499;

  private static final Set<Integer> NOT_HEARD_OUT = Set.of(401, 403, 413);

  private static final Duration[] LATENCY_BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 10_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** Every label comes from a mounted route, so requests cannot add series. */
  private record Labels(String method, String route, int status) {}

  private final Vertx vertx;
  private final AccessControl access;
  private final MeterRegistry meters;
  private final MemoryBudget eventBodies = MemoryBudget.ofHeap(6);
  private final MemoryBudget queryBodies = MemoryBudget.ofHeap(16);
  private final MemoryBudget adminBodies = MemoryBudget.ofHeap(32);
  private final MemoryBudget replies = MemoryBudget.ofHeap(12);
  private final Map<Labels, Timer> timers = new ConcurrentHashMap<>();

  Dispatcher(Vertx vertx, AccessControl access, MeterRegistry meters) {
    this.vertx = vertx;
    this.access = access;
    this.meters = meters;
    MemoryBudget.measure(meters, "event_bodies", eventBodies::heldBytes);
    MemoryBudget.measure(meters, "query_bodies", queryBodies::heldBytes);
    MemoryBudget.measure(meters, "admin_bodies", adminBodies::heldBytes);
    MemoryBudget.measure(meters, "answers", replies::heldBytes);
  }

  Handler<HttpServerRequest> handler(List<Route> routes) {
    Map<String, Map<String, Route>> byPath = new LinkedHashMap<>();
    for (Route route : routes) {
      byPath.computeIfAbsent(route.path(), path -> new TreeMap<>()).put(route.method(), route);
    }
    Router router = router(byPath);
    Map<String, Map<String, Route>> literal = new HashMap<>(byPath);
    literal.keySet().removeIf(path -> path.contains("{"));
    return request -> onceEarlierRepliesAreRead(request, () -> route(request, literal, router));
  }

  /**
   * A client can send request after request on one connection and read no reply. Vert.x would keep
   * every reply for it. Behind an unanswered request it keeps only a few requests, and then closes.
   */
  private static void onceEarlierRepliesAreRead(HttpServerRequest request, Runnable answer) {
    HttpServerResponse response = request.response();
    if (!response.writeQueueFull()) {
      answer.run();
      return;
    }
    request.pause();
    response.drainHandler(
        drained -> {
          response.drainHandler(null);
          answer.run();
          request.resume();
        });
  }

  /**
   * A path that is spelled exactly as a route has it bypasses the router, which tries each in turn.
   */
  private void route(
      HttpServerRequest request, Map<String, Map<String, Route>> literal, Router router) {
    try {
      access.checkHost(request.headers());
    } catch (Problem foreign) {
      refuse(request, foreign);
      return;
    }
    Map<String, Route> methods = literal.get(request.path());
    if (methods != null && request.authority() != null) {
      dispatch(request, Map.of(), methods);
    } else {
      router.handle(request);
    }
  }

  private Router router(Map<String, Map<String, Route>> byPath) {
    Router router = Router.router(vertx);
    byPath.forEach(
        (path, methods) ->
            router
                .route(path.replaceAll("\\{(\\w+)}", ":$1"))
                .handler(context -> dispatch(context.request(), context.pathParams(), methods)));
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
    ReplySender.sendWhole(request, problem.toReply().withHeader("Connection", "close"))
        .onComplete(sent -> request.connection().close());
  }

  private void dispatch(
      HttpServerRequest request, Map<String, String> path, Map<String, Route> methods) {
    long began = System.nanoTime();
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
    BodyReceiver upload = new BodyReceiver(request, route, bodies(route));
    answer(request, path, route, upload)
        .onComplete(
            (reply, failure) -> {
              upload.release();
              send(request, route, replyTo(reply, failure), began);
            });
  }

  /** Each role has its own room, so that no kind of client can starve another. */
  private MemoryBudget bodies(Route route) {
    return route.role() == Role.INGEST
        ? eventBodies
        : route.role() == Role.ADMIN ? adminBodies : queryBodies;
  }

  private Future<Reply> answer(
      HttpServerRequest http, Map<String, String> path, Route route, BodyReceiver upload) {
    try {
      String tokenName = access.check(route, http.headers());
      Map<String, List<String>> parameters = QueryString.parse(http.query(), route);
      ClientPresence client = new ClientPresence();
      http.response().closeHandler(closed -> client.leave());
      StreamedBody stream = route.streamsBody() ? stream(http, route) : null;
      return (stream == null ? upload.read(vertx) : Future.succeededFuture(new byte[0]))
          .compose(
              body -> {
                Request request =
                    new Request(
                        path,
                        parameters,
                        http.headers(),
                        tokenName,
                        role -> access.grants(role, http.headers()),
                        body,
                        client,
                        stream);
                // Passed on as a failure, each refusal would be wrapped with a stack trace.
                return Future.fromCompletionStage(
                    route.endpoint().answer(request).handle(Dispatcher::replyTo),
                    vertx.getOrCreateContext());
              });
    } catch (RuntimeException refused) {
      return Future.failedFuture(refused);
    }
  }

  private StreamedBody stream(HttpServerRequest http, Route route) {
    // Its answer is streamed too, and must not be refused once the work has begun.
    if (http.version() == HttpVersion.HTTP_1_0) {
      throw needsChunks();
    }
    BodyReceiver.admit(http, route.maxBodyBytes(), route.takesGzip());
    return new StreamedBody(http, vertx.getOrCreateContext(), route.maxBodyBytes());
  }

  private static Reply replyTo(Reply reply, @Nullable Throwable failure) {
    return failure == null ? reply : Problem.of(failure).toReply();
  }

  private void refuse(HttpServerRequest request, Problem problem) {
    send(request, null, problem.toReply(), System.nanoTime());
  }

  private void send(HttpServerRequest request, @Nullable Route route, Reply reply, long began) {
    if (request.response().closed()) {
      count(route, CLIENT_GONE, began);
      return;
    }
    if (reply.rest() == null) {
      // What the endpoint hung on the client's presence must not last as long as a slow read.
      request.response().closeHandler(null);
    }
    if (!request.isEnded() && BodyReceiver.isAnnounced(request)) {
      UnwantedBody.drop(request, vertx, allowedBytes(route, reply));
    }
    if (reply.rest() != null || ReplySender.isNeeded(request, reply)) {
      sendLarge(request, route, reply, began);
    } else {
      count(route, reply.status(), began);
      ReplySender.sendWhole(request, reply);
    }
  }

  /** Only a caller who may send a file, and keeps to its limit, is heard out when it is refused. */
  private static int allowedBytes(@Nullable Route route, Reply refusal) {
    return route == null || !route.streamsBody() || NOT_HEARD_OUT.contains(refusal.status())
        ? 0
        : route.maxBodyBytes();
  }

  private void sendLarge(
      HttpServerRequest request, @Nullable Route route, Reply reply, long began) {
    Reply.Rest rest = reply.rest();
    if (rest != null && request.version() == HttpVersion.HTTP_1_0) {
      send(request, route, needsChunks().toReply(), began);
      return;
    }
    MemoryBudget.Lease lease = replies.lease();
    long bytes = reply.body().length + (rest == null ? 0 : rest.heldBytes());
    // A write has happened by now, and "overloaded" would tell its client to repeat it.
    if (!lease.tryAdd(bytes) && (route == null || !route.isWrite())) {
      Reply refusal =
          new Problem(Problem.Code.OVERLOADED, "Too many answers are waiting to be read.")
              .toReply();
      count(route, refusal.status(), began);
      ReplySender.sendWhole(request, refusal);
    } else if (rest == null) {
      count(route, reply.status(), began);
      new ReplySender(request, vertx.getOrCreateContext(), lease).send(reply);
    } else {
      new StreamSender(request, vertx.getOrCreateContext(), lease, end -> count(route, end, began))
          .send(reply);
    }
  }

  private void count(@Nullable Route route, int status, long began) {
    Labels labels =
        route == null
            ? new Labels("other", "other", status)
            : new Labels(route.method(), route.path(), status);
    timers
        .computeIfAbsent(labels, this::timer)
        .record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
  }

  private Timer timer(Labels labels) {
    return Timer.builder("tally.http.requests")
        .description("Time from a request's arrival to its answer")
        .tags("method", labels.method, "route", labels.route, "status", "" + labels.status)
        .serviceLevelObjectives(LATENCY_BUCKETS)
        .register(meters);
  }

  private static Problem needsChunks() {
    return new Problem(
        Problem.Code.INVALID_REQUEST,
        "This answer is streamed, and over HTTP/1.0 a part of it would pass for the whole. Use HTTP/1.1, also from a proxy to this service.");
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
