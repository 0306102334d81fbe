package dev.tally.service.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;

/**
 * The rest of a body whose request has been answered. Closing on a client that is still sending
 * would reset the connection and lose the reply. Confined to the request's event loop.
 */
final class UnwantedBody {
  private static final long LINGER_MILLIS = 5_000;

  private boolean moved;

  private UnwantedBody() {}

  /**
   * Reads it for a few seconds, and then closes the connection.
   *
   * @param whileItMoves whether to go on for as long as bytes come. A browser looks at no reply
   *     until it has sent a whole file
   */
  static void drop(HttpServerRequest request, Vertx vertx, boolean whileItMoves) {
    UnwantedBody body = new UnwantedBody();
    long linger =
        vertx.setPeriodic(
            LINGER_MILLIS,
            timer -> {
              if (!body.moved) {
                vertx.cancelTimer(timer);
                request.connection().close();
              }
              body.moved = false;
            });
    request
        .handler(unwanted -> body.moved = whileItMoves)
        .endHandler(end -> vertx.cancelTimer(linger))
        .resume();
    request.response().putHeader("Connection", "close");
  }
}
