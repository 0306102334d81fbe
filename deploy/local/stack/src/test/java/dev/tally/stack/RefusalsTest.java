package dev.tally.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the stack refuses before it starts anything. */
class RefusalsTest {
  @TempDir Path folder;

  @Test
  void aFolderIsHeldByOneStackAtATime() throws IOException {
    DataFolder data = new DataFolder(folder.resolve("new"));
    try (var claim = data.claim()) {
      assertThatThrownBy(data::claim).hasMessageContaining("is in use by another `tally up`");
    }
    Files.writeString(data.endpoints(), "left by a killed stack");
    data.claim().close();
    assertThat(data.endpoints()).doesNotExist();
  }

  @Test
  void aFolderOfOtherFilesIsLeftAlone() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
    assertThatThrownBy(new DataFolder(folder)::claim).hasMessageContaining("not Tally's");
    assertThatThrownBy(new DataFolder(notes)::claim).hasMessageContaining("is a file");
    assertThat(folder.toFile().list()).containsExactly("notes.txt");
  }

  @Test
  void aLaterFormatIsRefused() throws IOException {
    Files.writeString(folder.resolve("tally-format"), "2\n");
    assertThatThrownBy(new DataFolder(folder)::claim)
        .hasMessageContaining("has format 2, and this Tally reads format 1");
  }

  @Test
  void anotherPlatformIsNamed() {
    assertThatThrownBy(() -> Platform.requireSupported("Mac OS X", "aarch64"))
        .hasMessage("The local stack needs Linux on x86-64, and this is Mac OS X on aarch64.");
  }

  @Test
  void aMissingLibraryIsNamed() {
    String loader =
        "mariadbd: error while loading shared libraries: libcrypt.so.1: cannot open shared object";
    assertThat(MySqlServer.whyNotRunnable(loader)).contains("system library libcrypt.so.1;");
  }
}
