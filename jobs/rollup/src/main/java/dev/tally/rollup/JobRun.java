package dev.tally.rollup;

import dev.tally.scylla.CqlCommitStore;
import dev.tally.scylla.StoreSession;
import dev.tally.settings.Settings;
import dev.tally.store.ExactnessLost;
import dev.tally.store.HaltRecord;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.slf4j.LoggerFactory;

/** One submission of the job. Its id is the same in every task and through every failover. */
public record JobRun(UUID id, Settings settings) implements Serializable {
  private static final Duration STORE_TIMEOUT = Duration.ofSeconds(10);

  public StoreSession connect() {
    return StoreSession.connect(settings.store(), STORE_TIMEOUT);
  }

  /** Records the reason for {@code /v1/status}, and returns the exception that ends the job. */
  public RuntimeException halt(ExactnessLost lost) {
    try (StoreSession store = connect()) {
      new CqlCommitStore(store).halt(new HaltRecord(id, Instant.now(), lost.reason())).join();
    }
    return stop(lost);
  }

  /** The exception that ends the job without a restart, for a halt that is already recorded. */
  public static RuntimeException stop(ExactnessLost lost) {
    LoggerFactory.getLogger(JobRun.class).error("Counting has stopped. {}", lost.reason());
    return new SuppressRestartsException(lost);
  }
}
