package dev.tally.binlog;

import dev.tally.mysql.TableChange;
import dev.tally.settings.Settings;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.kafka.connect.source.SourceRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the whole counters table, and then each transaction on it, from a thread of its own. It
 * does not resume: after a failure, start another.
 */
public final class BinlogFollower implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BinlogFollower.class);

  private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
  private final CompletableFuture<Void> polling = new CompletableFuture<>();
  private final ChangeAssembler assembler;
  private final DebeziumEngine<RecordChangeEvent<SourceRecord>> engine;

  private BinlogFollower(Settings.MySql mysql, Consumer<TableChange> changes) {
    assembler = new ChangeAssembler(changes);
    engine =
        DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
            .using(DebeziumConfig.forServer(mysql))
            .using(BinlogFollower.class.getClassLoader())
            .using(
                new DebeziumEngine.ConnectorCallback() {
                  @Override
                  public void pollingStarted() {
                    polling.complete(null);
                  }
                })
            .using(
                (success, message, error) ->
                    failure.complete(error == null ? new IllegalStateException(message) : error))
            .notifying(
                (batch, committer) -> {
                  batch.forEach(event -> accept(event.record()));
                })
            .build();
  }

  /** Throws {@link dev.tally.mysql.MySqlUnavailable} if the server is away or keeps no binlog. */
  public static BinlogFollower start(Settings.MySql mysql, Consumer<TableChange> changes) {
    BinlogFollower follower = new BinlogFollower(mysql, changes);
    daemon(follower.engine, "tally-binlog");
    return follower;
  }

  /** Completes with the cause once no more changes will come. */
  public CompletableFuture<Throwable> failure() {
    return failure.copy();
  }

  private void accept(SourceRecord record) {
    try {
      if (!failure.isDone()) {
        assembler.accept(record);
      }
    } catch (RuntimeException e) {
      failure.complete(e);
    }
  }

  /**
   * Returns at once. Debezium cannot be stopped while it starts, and is slow to leave a frozen
   * server; Flink would kill the whole task manager for a task that waited for it.
   */
  @Override
  public void close() {
    failure.complete(new IllegalStateException("The follower was closed."));
    var unused = polling.thenRun(() -> daemon(this::stopEngine, "tally-binlog-stop"));
  }

  private void stopEngine() {
    try {
      engine.close();
    } catch (IOException | IllegalStateException e) {
      LOG.debug("Debezium had stopped by itself", e);
    }
  }

  private static void daemon(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }
}
