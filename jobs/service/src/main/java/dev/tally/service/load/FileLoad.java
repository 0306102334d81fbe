package dev.tally.service.load;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.files.BadFile;
import dev.tally.files.FileOutline;
import dev.tally.files.ReadLimits;
import dev.tally.files.RereadableInput;
import dev.tally.files.WrongOption;
import dev.tally.files.send.Destination;
import dev.tally.files.send.DryRun;
import dev.tally.files.send.FileSend;
import dev.tally.files.send.SendFailure;
import dev.tally.files.send.SendWatcher;
import dev.tally.files.send.Summary;
import dev.tally.json.Json;
import dev.tally.service.http.Problem;
import dev.tally.service.load.LoadProgress.Phase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks or sends one file that has arrived, and gives the last line of the answer. */
final class FileLoad implements SendWatcher {
  private final LoadRequest asked;
  private final Destination destination;
  private final LoadProgress progress;
  private final Clock clock;
  private final ArrayNode notes = Json.MAPPER.createArrayNode();
  private final SpreadSample sample = new SpreadSample();
  private @Nullable FileOutline outline;
  private @Nullable Summary allSent;

  private volatile boolean stopped;

  FileLoad(LoadRequest asked, Destination destination, LoadProgress progress, Clock clock) {
    this.asked = asked;
    this.destination = destination;
    this.progress = progress;
    this.clock = clock;
  }

  @SuppressWarnings("try") // The turn is only held.
  ObjectNode run(Path file, ReadLimits limits, ReadingTurns turns) throws InterruptedException {
    try (RereadableInput input = RereadableInput.of(asked.name(), file, limits);
        ReadingTurns.Turn turn = turns.await(isWorkbook(input))) {
      return load(input);
    } catch (IOException | RuntimeException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      return failed(e);
    }
  }

  /** Ends it at its next row, and once the batch under way is answered. Any thread may call it. */
  void stop() {
    stopped = true;
  }

  @Override
  public void note(String note) {
    notes.add(OptionMentions.split(note, asked.name()));
  }

  @Override
  public void checking(RereadableInput input) {
    stopIfAsked();
    progress.checked(input.progress());
  }

  @Override
  public void trying(byte[] event, RereadableInput from, boolean repeat) {
    stopIfAsked();
    Objects.requireNonNull(outline).meetEvent();
    if (!repeat) {
      sample.offer(event);
    }
    progress.tried();
  }

  /** The progress counts only what is acknowledged. */
  @Override
  public void sending(RereadableInput from) {
    stopIfAsked();
  }

  @Override
  public void acknowledged(int events, long lastLine) {
    progress.acknowledged(events, lastLine);
  }

  @Override
  public void counting(Summary sent) {
    allSent = sent;
    progress.begin(Phase.COUNTING, progress.sent());
  }

  private void stopIfAsked() {
    if (stopped) {
      throw new Problem(Problem.Code.CONFLICT, "It was stopped.");
    }
  }

  private static boolean isWorkbook(RereadableInput input) {
    try {
      return input.isWorkbook();
    } catch (IOException toldByTheCheck) {
      return false;
    }
  }

  private ObjectNode load(RereadableInput input) throws IOException, InterruptedException {
    progress.beginChecking();
    FileSend send;
    try {
      asked.options().check();
      send = FileSend.check(List.of(input), asked.options(), destination, clock.instant(), this);
    } catch (WrongOption e) {
      ObjectNode refusal = refused(e, input);
      refusal.putArray("remedies").add(OptionMentions.mention(e.option()));
      return refusal;
    } catch (BadFile e) {
      // One with a cause lies with the disk, and names a folder.
      if (e.getCause() != null) {
        throw e;
      }
      return refused(e, input);
    }
    return asked.mode() == LoadRequest.Mode.CHECK ? checked(send) : sent(send);
  }

  private ObjectNode checked(FileSend send) throws IOException, InterruptedException {
    FileOutline read = send.outline();
    outline = read;
    progress.begin(Phase.TRYING, send.events());
    DryRun run = send.dryRun();
    ObjectNode json = outcome("checked").setAll(run.summary().toJson());
    json.set("events", json.remove("sent"));
    json.put("unidentified", read.unidentified());
    json.putArray("counters").addAll(run.counters());
    run.shownEvents().forEach(json.putArray("firstEvents")::add);
    sample.events().forEach(json.putArray("sample")::add);
    Set<String> reached =
        run.counters().stream().map(counter -> counter.path("name").asText()).collect(toSet());
    return json.set("reading", read.toJson(reached));
  }

  private ObjectNode sent(FileSend send) throws IOException, InterruptedException {
    progress.begin(Phase.SENDING, send.events());
    FileSend.Result result = send.publish(/* waits= */ true);
    String doubt =
        result.doubt() == null && result.unplaced() != null
            ? "The file could not be read again to find their rows."
            : result.doubt();
    return outcome("sent").put("rejectsInDoubt", doubt).setAll(result.summary().toJson());
  }

  private ObjectNode refused(IOException refusal, RereadableInput input) throws IOException {
    ArrayNode message = OptionMentions.split(String.valueOf(refusal.getMessage()), asked.name());
    ObjectNode json = outcome("refused").set("message", message);
    json.putArray("remedies")
        .addAll(message.valueStream().filter(JsonNode::isObject).distinct().toList());
    return json.set("reading", FileOutline.ofRefused(input));
  }

  private ObjectNode failed(Exception failure) {
    Throwable cause =
        failure instanceof SendFailure ? Objects.requireNonNull(failure.getCause()) : failure;
    SendFailure.Stop stop = failure instanceof SendFailure broken ? broken.stop() : null;
    ObjectNode json =
        Json.object()
            .put("kind", "failed")
            .put("phase", progress.phase().label())
            .put("message", describe(cause))
            .put("sent", progress.sent())
            .put("unsentFromLine", stop == null ? null : Long.valueOf(stop.line()))
            .putNull("inDoubt");
    if (stop != null && stop.inDoubt() > 0) {
      json.putObject("inDoubt").put("events", stop.inDoubt()).put("toLine", stop.doubtToLine());
    }
    return json.set("summary", allSent == null ? null : allSent.toJson());
  }

  /** What the service did not word itself may name a path, and goes only to the log. */
  private static @Nullable String describe(Throwable cause) {
    return (cause instanceof Destination.Failure ? cause : Problem.of(cause)).getMessage();
  }

  private ObjectNode outcome(String kind) {
    return Json.object().put("kind", kind).set("notes", notes);
  }
}
