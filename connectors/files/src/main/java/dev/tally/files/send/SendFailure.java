package dev.tally.files.send;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A send or a dry run broke off. The message says why and what was sent, for the command line. */
public final class SendFailure extends IOException {
  /**
   * Where sending stopped.
   *
   * @param line that of the first event that is not sent for certain
   * @param inDoubt how many from there on, up to {@code doubtToLine}, may count or not
   */
  public record Stop(long line, int inDoubt, long doubtToLine) {}

  private final transient @Nullable Stop stop;

  private SendFailure(@Nullable String message, Exception cause, @Nullable Stop stop) {
    super(message, cause);
    this.stop = stop;
  }

  static SendFailure whileTrying(Exception cause, String file, long line) {
    return new SendFailure(
        "%s%nThe dry run stopped at the batch from line %s of %s. Nothing was sent."
            .formatted(cause.getMessage(), line, file),
        cause,
        null);
  }

  /** {@code batch} has the line of each event in the batch that failed. */
  static SendFailure whileSending(Exception cause, long sent, String file, long[] batch) {
    boolean certain = cause instanceof Destination.NotTaken;
    Stop stop = new Stop(batch[0], certain ? 0 : batch.length, batch[batch.length - 1]);
    String rest =
        certain
            ? "The rest were not."
            : "The next %s, up to line %s, may count or not. The rest were not sent."
                .formatted(stop.inDoubt, stop.doubtToLine);
    return new SendFailure(
        "%s%n%s events were sent, those before line %s of %s. %s"
            .formatted(cause.getMessage(), sent, stop.line, file, rest),
        cause,
        stop);
  }

  static SendFailure whileReading(Exception cause, long line) {
    return new SendFailure(cause.getMessage(), cause, new Stop(line, 0, line));
  }

  static SendFailure whileWaiting(IOException cause, long sent) {
    return new SendFailure(
        allSent(sent) + "Waiting for them failed: " + cause.getMessage(), cause, null);
  }

  static SendFailure notCatchingUp(long sent) {
    String why = "They are not counted yet, and the job is not catching up.";
    return new SendFailure(
        allSent(sent) + why + " See `tally status`.", new Destination.Failure(why), null);
  }

  /** Null if nothing was to be sent, or all was. */
  public @Nullable Stop stop() {
    return stop;
  }

  private static String allSent(long sent) {
    return "All " + sent + " events were sent, so do not send them again. ";
  }
}
