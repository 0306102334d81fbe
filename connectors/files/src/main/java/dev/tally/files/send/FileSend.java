package dev.tally.files.send;

import dev.tally.files.CheckedFiles;
import dev.tally.files.FileOutline;
import dev.tally.files.ReachedCounters;
import dev.tally.files.ReadOptions;
import dev.tally.files.RereadableInput;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Files that have passed their check, to be tried or sent. The command and the portal share it. */
public final class FileSend {
  /**
   * What a send came to.
   *
   * @param unplaced why the job's rejects could not all be traced to their lines
   * @param doubt why some of the job's rejects may not have been found
   */
  public record Result(Summary summary, @Nullable String unplaced, @Nullable String doubt) {}

  private final @Nullable String counter;
  private final Destination destination;
  private final SendWatcher watcher;
  private final ReachedCounters counters;
  private final ReadOptions reading;
  private final CheckedFiles files;

  private FileSend(
      List<RereadableInput> inputs,
      SendOptions options,
      Destination destination,
      Instant now,
      SendWatcher watcher)
      throws IOException, InterruptedException {
    this.destination = destination;
    this.watcher = watcher;
    counter = options.counter();
    counters = ReachedCounters.of(destination.fields(), options.type(), counter);
    counters.notes().forEach(watcher::note);
    reading = options.toRead(counters.fields());
    files = CheckedFiles.check(inputs, reading, counters, now, watcher::checking);
    files.notes().forEach(watcher::note);
  }

  /** Reads the inputs to their ends. It refuses them with a BadFile or a WrongOption. */
  public static FileSend check(
      List<RereadableInput> inputs,
      SendOptions options,
      Destination destination,
      Instant now,
      SendWatcher watcher)
      throws IOException, InterruptedException {
    return new FileSend(inputs, options, destination, now, watcher);
  }

  /** How many there are to send. */
  public long events() {
    return files.events();
  }

  /** For the first file. */
  public FileOutline outline() {
    return new FileOutline(files, reading);
  }

  public DryRun dryRun() throws IOException, InterruptedException {
    return DryRun.of(files, destination, counter, watcher);
  }

  /** With {@code waits}, it returns once the events are counted, and has the job's rejects too. */
  public Result publish(boolean waits) throws IOException, InterruptedException {
    Summary summary = new Summary(Summary.Rows.of(files));
    JobRejects rejects = waits ? JobRejects.fromNow(destination) : null;
    Uploader.Receipts receipts =
        (answer, file, lines) -> {
          summary.add(answer, file, lines);
          watcher.acknowledged(lines.length, lines[lines.length - 1]);
        };
    try (Uploader uploader = new Uploader(destination, counter, receipts, false)) {
      upload(uploader);
      if (waits) {
        watcher.counting(summary);
        uploader.awaitCounted();
      }
    }
    if (rejects == null) {
      return new Result(summary, null, null);
    }
    String unplaced = addJobRejects(rejects, summary);
    // A producer's token never may search, and is not told so at every plain send.
    boolean matters = !rejects.wasRefused() || counters.someAreClosed() || files.corrects();
    return new Result(summary, unplaced, matters ? rejects.doubt() : null);
  }

  private void upload(Uploader uploader) throws IOException, InterruptedException {
    try {
      files.forEach(
          (event, from, line, repeat) -> {
            uploader.add(event, from.name(), line);
            watcher.sending(from);
          });
      uploader.finish();
    } catch (IOException | RuntimeException e) {
      throw uploader.stoppedBy(e);
    }
  }

  /** The files are read once more only if the job has rejected something, to find its line. */
  private @Nullable String addJobRejects(JobRejects rejects, Summary summary)
      throws InterruptedException {
    rejects.search();
    try {
      if (!rejects.isEmpty()) {
        files.forEach(
            (event, from, line, repeat) ->
                summary.addFromJob(rejects.take(event), from.name(), line));
      }
      return null;
    } catch (IOException e) {
      // All is sent, and a failure would have the user send it again.
      return String.valueOf(e.getMessage());
    }
  }
}
