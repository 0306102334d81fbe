package dev.tally.service.http;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends a reply that is made piece by piece, no faster than its client reads. A failure part way
 * closes the connection before the last chunk, so no client takes the part for the whole. Confined
 * to the request's event loop.
 */
final class StreamSender {
  private final HttpServerRequest request;
  private final Context context;
  private final MemoryBudget.Lease lease;
  private final IntConsumer ended;

  /** Null once it has ended, so that a connection that lingers holds nothing. */
  private Reply.@Nullable Rest rest;

  /**
   * @param lease becomes this sender's to close
   * @param ended is told once of the status that the whole deserved
   */
  StreamSender(
      HttpServerRequest request, Context context, MemoryBudget.Lease lease, IntConsumer ended) {
    this.request = request;
    this.context = context;
    this.lease = lease;
    this.ended = ended;
  }

  void send(Reply reply) {
    rest = reply.rest();
    ReplySender.head(request, reply).setChunked(true);
    write(request.method().equals(HttpMethod.HEAD) ? new byte[0] : reply.body());
  }

  private void write(byte[] piece) {
    if (piece.length == 0) {
      finish(200);
      request.response().end();
      return;
    }
    lease.awaitClient(() -> context.runOnContext(now -> abort(Dispatcher.CLIENT_GONE)));
    request
        .response()
        .write(Buffer.buffer(piece))
        .onComplete(written -> makeNext(), broken -> abort(Dispatcher.CLIENT_GONE));
  }

  private void makeNext() {
    Reply.Rest source = rest;
    if (source != null && lease.stopAwaitingClient()) {
      Future.fromCompletionStage(completedFuture(source).thenCompose(Reply.Rest::next), context)
          .onComplete(this::write, this::fail);
    }
  }

  /**
   * A shell's pipe hides that the last chunk never came. So the text itself ends with the cause, in
   * a quote that is never closed: that is neither JSON nor CSV.
   */
  private void fail(Throwable failure) {
    Problem problem = Problem.of(failure);
    if (request.response().closed()) {
      abort(Dispatcher.CLIENT_GONE);
      return;
    }
    String cause = String.valueOf(problem.getMessage()).replace('"', '\'');
    request.response().write("\"This answer is incomplete. " + cause + "\r\n");
    abort(problem.toReply().status());
  }

  private void abort(int status) {
    if (rest != null) {
      finish(status);
      request.connection().close();
    }
  }

  private void finish(int status) {
    rest = null;
    lease.close();
    ended.accept(status);
  }
}
