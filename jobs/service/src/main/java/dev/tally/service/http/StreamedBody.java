package dev.tally.service.http;

import dev.tally.json.InvalidInput;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A body that is too large to hold. The request's event loop queues its chunks, one other thread
 * takes them, and the connection is not read while that thread is behind.
 */
public final class StreamedBody {
  /** A chunk has up to 8 KiB. */
  private static final int PAUSE_AT_CHUNKS = 128;

  private static final int RESUME_AT_CHUNKS = 32;
  private static final byte[] END = new byte[0];

  private final HttpServerRequest request;
  private final Context context;
  private final int limit;
  private final BlockingQueue<byte[]> chunks = new LinkedBlockingQueue<>();
  private final AtomicBoolean paused = new AtomicBoolean();
  private volatile boolean whole;

  StreamedBody(HttpServerRequest request, Context context, int limit) {
    this.request = request;
    this.context = context;
    this.limit = limit;
    if (BodyReceiver.isAnnounced(request)) {
      request.handler(this::arrive).exceptionHandler(broken -> chunks.add(END));
      request.endHandler(end -> complete());
    } else {
      complete();
    }
  }

  /**
   * Blocks until all of it is written. Throws a refusal if it is too large, cut short or stalls.
   *
   * @param patience for each 64 KiB, so that a slow body may take as long as it needs
   */
  public void copyTo(OutputStream out, Duration patience) throws IOException, InterruptedException {
    long copied = 0;
    long deadline = System.nanoTime() + patience.toNanos();
    for (byte[] chunk = next(deadline); chunk.length > 0; chunk = next(deadline)) {
      long steps = copied / BodyReceiver.STEP_BYTES;
      copied += chunk.length;
      if (copied > limit) {
        throw BodyReceiver.tooLarge(limit);
      }
      out.write(chunk);
      if (copied / BodyReceiver.STEP_BYTES > steps) {
        deadline = System.nanoTime() + patience.toNanos();
      }
    }
    if (!whole) {
      throw new InvalidInput("body", "was cut short");
    }
  }

  private byte[] next(long deadline) throws InterruptedException {
    byte[] chunk = chunks.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    if (chunk == null) {
      throw new InvalidInput("body", "has stopped arriving");
    }
    if (chunks.size() <= RESUME_AT_CHUNKS && paused.compareAndSet(true, false)) {
      context.runOnContext(now -> resume());
    }
    return chunk;
  }

  private void resume() {
    if (!request.isEnded()) {
      request.resume();
    }
  }

  private void arrive(Buffer chunk) {
    if (chunk.length() == 0) {
      return;
    }
    // Marked before the chunk is queued. Otherwise the taker could empty the queue in between, see
    // no pause, and wait for a chunk that never comes.
    if (chunks.size() >= PAUSE_AT_CHUNKS) {
      paused.set(true);
      request.pause();
    }
    chunks.add(chunk.getBytes());
  }

  private void complete() {
    whole = true;
    chunks.add(END);
  }
}
