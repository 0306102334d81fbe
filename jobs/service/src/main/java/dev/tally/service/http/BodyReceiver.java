package dev.tally.service.http;

import dev.tally.json.InvalidInput;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One request's body. Its bytes count against its route's limit as they arrive, and against a
 * budget until {@link #release}. Confined to the request's event loop.
 */
final class BodyReceiver {
  private static final byte[] NONE = new byte[0];
  private static final long PATIENCE_MILLIS = 60_000;

  /** Less than this is no progress, or a byte now and then would keep the room. */
  static final int STEP_BYTES = 64 << 10;

  private final HttpServerRequest request;
  private final int limit;
  private final boolean takesGzip;
  private final MemoryBudget budget;
  private MemoryBudget.@Nullable Lease lease;

  /** Null once it is complete, since the connection keeps this receiver after the body's use. */
  private @Nullable Promise<byte[]> whole;

  private byte[] received = NONE;
  private int length;

  BodyReceiver(HttpServerRequest request, Route route, MemoryBudget budget) {
    this.request = request;
    this.limit = route.maxBodyBytes();
    this.takesGzip = route.takesGzip();
    this.budget = budget;
  }

  static boolean isAnnounced(HttpServerRequest request) {
    return declaredLength(request) > 0 || request.headers().contains("Transfer-Encoding");
  }

  /** Refuses a body by its headers, or else asks for it. */
  static void admit(HttpServerRequest request, int limit, boolean takesGzip) {
    if (declaredLength(request) > limit) {
      throw tooLarge(limit);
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
  }

  Future<byte[]> read(Vertx vertx) {
    if (!isAnnounced(request)) {
      return Future.succeededFuture(NONE);
    }
    admit(request, limit, takesGzip);
    Promise<byte[]> body = Promise.promise();
    MemoryBudget.Lease room = budget.lease();
    whole = body;
    lease = room;
    Context context = vertx.getOrCreateContext();
    Runnable cutOff = () -> context.runOnContext(now -> fail(stalled()));
    long timer = vertx.setTimer(PATIENCE_MILLIS, id -> cutShort("did not arrive within 60 s"));
    request
        .handler(chunk -> append(chunk, room, cutOff))
        .exceptionHandler(broken -> cutShort("was cut short"))
        .endHandler(end -> complete(room));
    return body.future().andThen(done -> vertx.cancelTimer(timer));
  }

  void release() {
    if (lease != null) {
      lease.close();
    }
  }

  private void append(Buffer chunk, MemoryBudget.Lease room, Runnable cutOff) {
    if (whole == null) {
      return;
    }
    if (chunk.length() > limit - length) {
      fail(tooLarge(limit));
      return;
    }
    int needed = length + chunk.length();
    if (needed > received.length && !grow(needed, room)) {
      fail(new Problem(Problem.Code.OVERLOADED, "Too many request bodies are under way."));
      return;
    }
    if (length == 0 || needed / STEP_BYTES > length / STEP_BYTES) {
      room.awaitClient(cutOff);
    }
    chunk.getBytes(received, length);
    length = needed;
  }

  /** Room is taken as bytes come, so that announcing a body costs the others nothing. */
  private boolean grow(int needed, MemoryBudget.Lease room) {
    long most = declaredLength(request) > 0 ? declaredLength(request) : limit;
    int capacity = (int) Math.max(needed, Math.min(most, 2L * received.length));
    if (!room.tryAdd(capacity - received.length)) {
      return false;
    }
    received = Arrays.copyOf(received, capacity);
    return true;
  }

  private void complete(MemoryBudget.Lease room) {
    if (!room.stopAwaitingClient()) {
      fail(stalled());
    } else if (whole != null) {
      byte[] body = length == received.length ? received : Arrays.copyOf(received, length);
      end(whole).complete(body);
    }
  }

  private void fail(RuntimeException refusal) {
    if (whole != null) {
      end(whole).fail(refusal);
    }
  }

  private Promise<byte[]> end(Promise<byte[]> body) {
    whole = null;
    received = NONE;
    return body;
  }

  private void cutShort(String how) {
    fail(new InvalidInput("body", how));
  }

  private static Problem stalled() {
    return new Problem(
        Problem.Code.OVERLOADED, "The body stalled while other requests needed its room.");
  }

  static Problem tooLarge(int limit) {
    return new Problem(Problem.Code.TOO_LARGE, "body: is over the limit of " + limit + " bytes");
  }

  /** The HTTP decoder has already refused a length that is no number. */
  private static long declaredLength(HttpServerRequest request) {
    String length = request.getHeader("Content-Length");
    return length == null ? 0 : Long.parseLong(length.strip());
  }
}
