package dev.tally.service.http;

import dev.tally.json.InvalidInput;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.Semaphore;

/**
 * One request's body. Its bytes count against its route's limit as they arrive, and against the
 * room that all requests share until {@link #release}. Confined to the request's event loop.
 */
final class BodyReceiver {
  private static final byte[] NONE = new byte[0];
  private static final long PATIENCE_MILLIS = 60_000;

  private final HttpServerRequest request;
  private final int limit;
  private final boolean takesGzip;
  private final Semaphore room;
  private final Promise<byte[]> whole = Promise.promise();
  private Buffer received = Buffer.buffer(0);
  private int held;

  BodyReceiver(HttpServerRequest request, Route route, Semaphore room) {
    this.request = request;
    this.limit = route.maxBodyBytes();
    this.takesGzip = route.takesGzip();
    this.room = room;
  }

  static boolean isAnnounced(HttpServerRequest request) {
    return declaredLength(request) > 0 || request.headers().contains("Transfer-Encoding");
  }

  Future<byte[]> read(Vertx vertx) {
    if (!isAnnounced(request)) {
      return Future.succeededFuture(NONE);
    }
    if (declaredLength(request) > limit) {
      throw tooLarge();
    }
    String encoding = request.getHeader("Content-Encoding");
    if (encoding != null
        && !encoding.matches(takesGzip ? "(?i)identity|(x-)?gzip" : "(?i)identity")) {
      throw new InvalidInput(
          "Content-Encoding",
          "is not supported. Send the body as it is" + (takesGzip ? ", or as gzip" : ""));
    }
    if (request.headers().contains("Expect", "100-continue", true)) {
      request.response().writeContinue();
    }
    long timer = vertx.setTimer(PATIENCE_MILLIS, id -> cutShort("did not arrive within 60 s"));
    request
        .handler(this::append)
        .exceptionHandler(broken -> cutShort("was cut short"))
        .endHandler(end -> whole.tryComplete(take()));
    return whole.future().andThen(done -> vertx.cancelTimer(timer));
  }

  void release() {
    room.release(held);
    held = 0;
    received = Buffer.buffer(0);
  }

  private void append(Buffer chunk) {
    if (whole.future().isComplete()) {
      return;
    }
    if (chunk.length() > limit - held) {
      whole.fail(tooLarge());
    } else if (room.tryAcquire(chunk.length())) {
      held += chunk.length();
      received.appendBuffer(chunk);
    } else {
      whole.fail(new Problem(Problem.Code.OVERLOADED, "Too many request bodies are under way."));
    }
  }

  private byte[] take() {
    byte[] bytes = received.getBytes();
    received = Buffer.buffer(0);
    return bytes;
  }

  private void cutShort(String how) {
    whole.tryFail(new InvalidInput("body", how));
  }

  private Problem tooLarge() {
    return new Problem(Problem.Code.TOO_LARGE, "body: is over the limit of " + limit + " bytes");
  }

  /** The HTTP decoder has already refused a length that is no number. */
  private static long declaredLength(HttpServerRequest request) {
    String length = request.getHeader("Content-Length");
    return length == null ? 0 : Long.parseLong(length.strip());
  }
}
