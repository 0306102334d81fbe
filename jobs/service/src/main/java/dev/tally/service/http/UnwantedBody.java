package dev.tally.service.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;

/**
 * The rest of a body whose request has been answered. Closing on a client that is still sending
 * would reset the connection and lose the reply. Confined to the request's event loop.
 */
final class UnwantedBody {
  private static final long LINGER_MILLIS = 5_000;

  private long bytes;
  private long bytesAtLastLook;

  private UnwantedBody() {}

  /**
   * Reads it for a few seconds, and then closes the connection.
   *
   * @param allowedBytes up to which it goes on for as long as the body moves. A browser may look at
   *     no reply until it has sent a whole file
   */
  static void drop(HttpServerRequest request, Vertx vertx, int allowedBytes) {
    UnwantedBody body = new UnwantedBody();
    long linger =
        vertx.setPeriodic(
            LINGER_MILLIS,
            timer -> {
              if (body.bytes > allowedBytes || body.hasStalled()) {
                vertx.cancelTimer(timer);
                request.connection().close();
              }
              body.bytesAtLastLook = body.bytes;
            });
    request
        .handler(unwanted -> body.bytes += unwanted.length())
        .endHandler(end -> vertx.cancelTimer(linger))
        .resume();
    request.response().putHeader("Connection", "close");
  }

  private boolean hasStalled() {
    return bytes - bytesAtLastLook < BodyReceiver.STEP_BYTES;
  }
}
