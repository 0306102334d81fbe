package dev.tally.files.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Posts events in batches, one at a time while the next is filled. A batch is repeated only when it
 * is certain that none of it was taken, so no event counts twice, with or without an id. The next
 * waits for Kafka to acknowledge the last, which keeps the corrections of one id in their order.
 */
public final class Uploader implements AutoCloseable {
  private static final int BATCH_BYTES = 1 << 20;
  private static final int BATCH_EVENTS = 20_000;
  private static final int ATTEMPTS = 30;
  private static final long RETRY_MILLIS = 1_000;

  /** Each round is the service's own wait of 30 s. */
  private static final int ROUNDS_WITHOUT_PROGRESS = 4;

  private interface Call {
    JsonNode answer() throws IOException, InterruptedException;
  }

  /** Takes the answer to a batch, on the posting thread. {@code lines} has each event's line. */
  interface Receipts {
    void add(JsonNode answer, String file, long[] lines);
  }

  private final Destination destination;
  private final @Nullable String counter;
  private final Receipts receipts;
  private final boolean dryRun;
  private final ExecutorService poster = Executors.newSingleThreadExecutor();
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private final long[] lines = new long[BATCH_EVENTS];
  private int filled;
  private long sent;
  private long lastLine;
  private String file = "";
  private Future<?> posting = completedFuture(null);

  public Uploader(Destination destination, @Nullable String counter, Summary summary) {
    this(destination, counter, summary::add, false);
  }

  Uploader(Destination destination, @Nullable String counter, Receipts receipts, boolean dryRun) {
    this.destination = destination;
    this.counter = counter;
    this.receipts = receipts;
    this.dryRun = dryRun;
  }

  /** Its events are judged and not published, which the service first confirms for no events. */
  static Uploader forDryRun(Destination destination, @Nullable String counter, Receipts receipts)
      throws IOException, InterruptedException {
    Uploader uploader = new Uploader(destination, counter, receipts, true);
    String cannot = "The service cannot do a dry run. Upgrade it. Nothing was sent.";
    try {
      if (!uploader.post(Destination.NO_EVENTS.getBytes(UTF_8)).path("dryRun").asBoolean()) {
        throw new IOException(cannot);
      }
    } catch (Destination.NotTaken e) {
      throw String.valueOf(e.getMessage()).contains("unknown parameter")
          ? new IOException(cannot, e)
          : e;
    }
    return uploader;
  }

  public void add(byte[] event, String from, long line) throws IOException, InterruptedException {
    if (filled > 0 && !from.equals(file)) {
      startPosting();
    }
    file = from;
    body.writeBytes(event);
    body.write('\n');
    lines[filled++] = line;
    lastLine = line;
    if (body.size() >= BATCH_BYTES || filled == BATCH_EVENTS) {
      startPosting();
    }
  }

  /** Returns once the service has taken all that was added. */
  public void finish() throws IOException, InterruptedException {
    if (filled > 0) {
      startPosting();
    }
    awaitPosting();
  }

  /** Waits for as long as the job gets closer. */
  public void awaitCounted() throws IOException, InterruptedException {
    long least = Long.MAX_VALUE;
    for (int idle = 0; idle < ROUNDS_WITHOUT_PROGRESS; ) {
      JsonNode answer;
      try {
        answer = patiently(destination::awaitCounted);
      } catch (IOException e) {
        throw SendFailure.whileWaiting(e, sent);
      }
      if (!answer.has("pending")) {
        return;
      }
      long pending = answer.path("pending").asLong(Long.MAX_VALUE);
      idle = pending < least ? 0 : idle + 1;
      least = Math.min(least, pending);
    }
    throw SendFailure.notCatchingUp(sent);
  }

  /** For a failure to come by the next event. The batch under way is first brought to its end. */
  SendFailure stoppedBy(Exception failure) throws InterruptedException {
    try {
      awaitPosting();
    } catch (SendFailure earlier) {
      return earlier;
    }
    return SendFailure.whileReading(failure, filled > 0 ? lines[0] : lastLine + 1);
  }

  @Override
  public void close() {
    poster.shutdownNow();
  }

  private void startPosting() throws IOException, InterruptedException {
    awaitPosting();
    byte[] batch = body.toByteArray();
    long[] batchLines = Arrays.copyOf(lines, filled);
    String batchFile = file;
    body.reset();
    filled = 0;
    posting =
        poster.submit(
            () -> {
              try {
                receipts.add(post(batch), batchFile, batchLines);
                sent += batchLines.length;
                return null;
              } catch (IOException | RuntimeException e) {
                throw dryRun
                    ? SendFailure.whileTrying(e, batchFile, batchLines[0])
                    : SendFailure.whileSending(e, sent, batchFile, batchLines);
              }
            });
  }

  private JsonNode post(byte[] events) throws IOException, InterruptedException {
    return patiently(() -> destination.take(events, counter, dryRun));
  }

  private static JsonNode patiently(Call call) throws IOException, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        return call.answer();
      } catch (Destination.NotTaken e) {
        if (!e.isTemporary() || attempt == ATTEMPTS) {
          throw e;
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  private void awaitPosting() throws SendFailure, InterruptedException {
    try {
      posting.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SendFailure failure) {
        throw failure;
      }
      throw new IllegalStateException(e.getCause());
    }
  }
}
