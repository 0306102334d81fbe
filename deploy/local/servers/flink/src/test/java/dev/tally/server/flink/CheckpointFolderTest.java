package dev.tally.server.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointFolderTest {
  private static final String FIRST = "f".repeat(32);
  private static final String SECOND = "0".repeat(32);

  @TempDir Path parent;
  private CheckpointFolder folder;

  @BeforeEach
  void describeFolder() {
    folder = new CheckpointFolder(parent.resolve("checkpoints"));
  }

  @Test
  void aMissingFolderHoldsNoState() throws IOException {
    assertThat(folder.newest()).isEmpty();
  }

  @Test
  void theHighestCompleteNumberWinsAcrossSubmissions() throws IOException {
    Path newest = snapshot(SECOND + "/chk-10", 10);
    snapshot(FIRST + "/chk-9", 9);
    snapshot("savepoints/savepoint-a", 4);
    file(SECOND + "/chk-11/._metadata.inprogress.1");
    assertThat(folder.newest()).contains(new CheckpointFolder.Snapshot(newest, 10, false));
  }

  @Test
  void aSavepointTakenLastWins() throws IOException {
    snapshot(FIRST + "/chk-9", 9);
    Path newest = snapshot("savepoints/savepoint-a", 10);
    assertThat(folder.newest()).contains(new CheckpointFolder.Snapshot(newest, 10, true));
  }

  @Test
  void aDamagedCheckpointIsNotPassedOver() throws IOException {
    snapshot(FIRST + "/chk-9", 9);
    file(FIRST + "/chk-10/_metadata");
    assertThatThrownBy(folder::newest).hasMessageContaining("chk-10/_metadata is damaged");
  }

  @Test
  void onlyWhatTheRestoredCheckpointDoesNotNeedIsDeleted() throws IOException {
    Path inherited = file(FIRST + "/shared/" + UUID.randomUUID());
    Path orphan = file(FIRST + "/shared/" + UUID.randomUUID());
    Path older = snapshot(FIRST + "/chk-9", 9, orphan);
    Path restored = snapshot(SECOND + "/chk-10", 10, inherited);
    Path unfinished = file(SECOND + "/chk-11/" + UUID.randomUUID());
    Path abandoned = Files.createDirectories(folder.root().resolve("a".repeat(32) + "/shared"));
    Path savepoint = snapshot("savepoints/savepoint-a", 4);

    CheckpointFolder.Leftovers leftovers = folder.leftovers(folder.newest());
    Path ofTheNewJob = file("b".repeat(32) + "/shared/" + UUID.randomUUID());
    leftovers.delete();

    assertThat(List.of(inherited, ofTheNewJob)).allMatch(Files::exists);
    assertThat(List.of(restored, savepoint)).allMatch(at -> Files.exists(at.resolve("_metadata")));
    assertThat(List.of(orphan, older, unfinished.getParent(), abandoned.getParent()))
        .noneMatch(Files::exists);
  }

  @Test
  void movingAsideKeepsTheStateAndCanBeRepeated() throws IOException {
    snapshot(FIRST + "/chk-9", 9);
    folder.moveAside(".a");
    folder.moveAside(".b");
    assertThat(folder.newest()).isEmpty();
    assertThat(new CheckpointFolder(parent.resolve("checkpoints.a")).newest()).isPresent();
  }

  private Path snapshot(String name, long id, Path... uses) throws IOException {
    Path metadata = file(name + "/_metadata");
    try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(metadata))) {
      Checkpoints.storeCheckpointMetadata(new CheckpointMetadata(id, List.of(), List.of()), out);
      for (Path used : uses) {
        out.writeUTF(used.toUri().toString());
      }
    }
    return metadata.getParent();
  }

  private Path file(String name) throws IOException {
    Path file = folder.root().resolve(name);
    Files.createDirectories(file.getParent());
    return Files.createFile(file);
  }
}
