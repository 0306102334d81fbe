package dev.tally.stack;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** The Flink process's working folder, and the files through which others speak with it. */
public record FlinkFolder(Path path) {
  private static final String FAILED = "failed\n";

  public Path checkpoints() {
    return path.resolve("checkpoints");
  }

  /** Whether both jobs have started, and the rollup job has completed a checkpoint since. */
  public boolean isRunning() {
    return readJobState().equals("running");
  }

  /** Why the rollup job has ended for good, if it has. */
  public Optional<String> failure() {
    return Optional.of(readJobState())
        .filter(state -> state.startsWith(FAILED))
        .map(state -> state.substring(FAILED.length()));
  }

  /** The Flink process, this one or the next, moves the checkpoints aside and starts afresh. */
  public void requestStartWithoutState() throws IOException {
    Disk.write(request(), "");
  }

  public boolean isStartWithoutStatePending() {
    return Files.exists(request());
  }

  Path jobState() {
    return path.resolve("job-state");
  }

  private Path request() {
    return path.resolve("start-without-state");
  }

  private String readJobState() {
    try {
      return Files.readString(jobState());
    } catch (NoSuchFileException e) {
      return "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
