package dev.tally.service.http;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;

/**
 * Sends one large reply as fast as its client reads, and holds a lease for it until then. Confined
 * to the request's event loop.
 */
final class ReplySender {
  /** The socket's own buffer takes a reply of this size whole. */
  private static final int SMALL_BYTES = 16 << 10;

  private static final int SLICE_BYTES = 64 << 10;
  private static final byte[] NONE = new byte[0];

  private final HttpServerRequest request;
  private final Context context;
  private final MemoryBudget.Lease lease;
  private byte[] body = NONE;

  /** The lease becomes this sender's to close. */
  ReplySender(HttpServerRequest request, Context context, MemoryBudget.Lease lease) {
    this.request = request;
    this.context = context;
    this.lease = lease;
  }

  /** Whether a reply is too large for {@link #sendWhole}. */
  static boolean isNeeded(HttpServerRequest request, Reply reply) {
    return reply.body().length > SMALL_BYTES && !request.method().equals(HttpMethod.HEAD);
  }

  static Future<Void> sendWhole(HttpServerRequest request, Reply reply) {
    return head(request, reply).end(Buffer.buffer(reply.body()));
  }

  void send(Reply reply) {
    body = reply.body();
    head(request, reply).putHeader("Content-Length", Integer.toString(body.length));
    sendFrom(0);
  }

  static HttpServerResponse head(HttpServerRequest request, Reply reply) {
    HttpServerResponse response =
        request
            .response()
            .setStatusCode(reply.status())
            .putHeader("Cache-Control", "no-store")
            .putHeader("X-Content-Type-Options", "nosniff");
    reply.headers().forEach(response::putHeader);
    return response;
  }

  private void sendFrom(int start) {
    if (start >= body.length) {
      finish();
      return;
    }
    int length = Math.min(SLICE_BYTES, body.length - start);
    Buffer slice = Buffer.buffer(length).appendBytes(body, start, length);
    lease.awaitClient(() -> context.runOnContext(now -> cutOff()));
    HttpServerResponse response = request.response();
    Future<Void> written =
        start + length == body.length ? response.end(slice) : response.write(slice);
    written.onComplete(done -> sendFrom(start + length), broken -> finish());
  }

  /** Vert.x closes only once the slice under way is read, or the connection has been idle. */
  private void cutOff() {
    if (body.length > 0) {
      finish();
      request.connection().close();
    }
  }

  private void finish() {
    body = NONE;
    lease.close();
  }
}
