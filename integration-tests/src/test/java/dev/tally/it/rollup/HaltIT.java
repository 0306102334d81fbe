package dev.tally.it.rollup;

import static dev.tally.counter.Aggregation.SUM;
import static dev.tally.it.rollup.Pipeline.PATIENCE;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tally.it.rollup.Pipeline.Job;
import dev.tally.kafka.Topics;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobStatus;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** G7: each way of losing exactness stops the job with its reason, and has a way back. */
class HaltIT {
  private static final String COUNTER =
      "{'name': 'n', 'template': 'n', 'aggregation': 'sum', 'backfill': true}";

  @AutoClose private Pipeline pipeline;
  private Job first;

  @BeforeEach
  void countOne() throws Exception {
    pipeline = new Pipeline();
    pipeline.define(1, COUNTER);
    first = pipeline.submit(1, null);
    add(1);
    pipeline.drain();
  }

  @Test
  void lostState() throws Exception {
    first.kill();
    add(10);
    assertThat(pipeline.halted(pipeline.submit(1, null)))
        .contains("without its state", "tally recover");
    assertThat(pipeline.jobProgress().stopReason()).contains("without its state");
    assertTotal(1);

    assertThat(pipeline.recover()).isEmpty();
    assertThat(pipeline.jobProgress().stopReason()).isNull();
    pipeline.submit(2, null);
    pipeline.drain();
    assertTotal(11);
  }

  @Test
  void anOldSavepoint() throws Exception {
    String old = first.savepoint();
    add(10);
    pipeline.drain();
    String newest = first.stop();
    assertThat(pipeline.halted(pipeline.submit(1, old)))
        .contains("old savepoint", "newest checkpoint");

    add(100);
    pipeline.submit(1, newest);
    pipeline.drain();
    assertTotal(111);
    assertThat(pipeline.jobProgress().halt()).isNull();
  }

  @Test
  void aSecondCopy() throws Exception {
    String state = first.stop();
    Job one = pipeline.submit(1, state);
    Job other = pipeline.submit(2, state);
    pipeline.publishTo(pipeline.events(), Collections.nCopies(30, "{'key': 'n', 'value': 10}"));
    await()
        .atMost(PATIENCE)
        .until(() -> one.status() == JobStatus.FAILED || other.status() == JobStatus.FAILED);
    assertThat(pipeline.jobProgress().halt().reason()).contains("second copy");

    add(1_000);
    pipeline.drain();
    assertTotal(1_301);
    assertThat(List.of(one.status(), other.status()))
        .containsExactlyInAnyOrder(JobStatus.FAILED, JobStatus.RUNNING);
    assertThat(pipeline.jobProgress().stopReason()).isNull();
  }

  @Test
  void aStoreRestoredFromABackup() throws Exception {
    Backup backup = Backup.take(pipeline.cql());
    add(10);
    pipeline.drain();
    String state = first.stop();
    backup.restore(pipeline.cql());
    assertThat(pipeline.halted(pipeline.submit(1, state))).contains("backup", "tally recover");

    assertThat(pipeline.recover()).isEmpty();
    assertThat(pipeline.halted(pipeline.submit(1, state))).contains("without a savepoint");
    pipeline.submit(1, null);
    pipeline.drain();
    assertTotal(11);
  }

  @Test
  void offsetsDeletedBeforeTheyWereRead() throws Exception {
    String state = first.stop();
    add(10);
    add(100);
    var partition = new TopicPartition(pipeline.events(), 0);
    pipeline.admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(2))).all().get();
    assertThat(pipeline.halted(pipeline.submit(1, state)))
        .contains("offset 1 of " + partition, "--accept-loss");

    assertThat(pipeline.recover())
        .containsExactly("Offsets 1 to 1 of " + partition + " were deleted unread.");
    pipeline.submit(1, null);
    pipeline.drain();
    assertTotal(101);
  }

  @Test
  void aTopicCreatedAgain() throws Exception {
    String state = first.stop();
    pipeline.admin.deleteTopics(List.of(pipeline.events())).all().get();
    await().atMost(PATIENCE).until(() -> pipeline.held().isEmpty());
    Topics.migrate(pipeline.settings().kafka());
    await().atMost(PATIENCE).until(() -> pipeline.held().size() == 3);
    add(10);
    add(100);
    assertThat(pipeline.halted(pipeline.submit(1, state))).contains("created again");

    assertThat(pipeline.recover()).singleElement().asString().contains("created again");
    pipeline.submit(1, null);
    pipeline.drain();
    assertTotal(111);
  }

  @Test
  void aCountersTopicCreatedAgain() throws Exception {
    String state = first.stop();
    String topic = Topics.counters(pipeline.settings().kafka());
    pipeline.admin.deleteTopics(List.of(topic)).all().get();
    await()
        .atMost(PATIENCE)
        .until(() -> !pipeline.admin.listTopics().names().get().contains(topic));
    Topics.migrate(pipeline.settings().kafka());
    add(10);
    Job refused = pipeline.submit(1, state);
    assertThat(pipeline.halted(refused)).contains(topic, "config job");

    pipeline.define(1, COUNTER);
    pipeline.submit(1, requireNonNullElse(refused.kill(), state));
    await().atMost(PATIENCE).untilAsserted(() -> assertTotal(11));
  }

  /** A lone event goes to partition 0. */
  private void add(int value) throws Exception {
    pipeline.publish("{'key': 'n', 'value': " + value + "}");
  }

  private void assertTotal(int total) {
    assertThat(pipeline.totals(1, SUM)).isEqualTo(Map.of("n", String.valueOf(total)));
  }
}
