package dev.tally.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.stack.DataFolder;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When {@code up} cannot run, it says why in one sentence and starts nothing. */
class UpRefusalsIT {
  @TempDir Path data;

  @Test
  void aBusyPortIsNamed() throws Exception {
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String port = Integer.toString(busy.getLocalPort());
      assertRefused(
          Launcher.run(Map.of("TALLY_HTTP_PORT", port), "up", "--data", data.toString()),
          "Port " + port + ", for the HTTP service, is in use; free it or pass --free-ports.");
    }
  }

  @Test
  void aFolderInUseIsNamed() throws Exception {
    try (var claim = new DataFolder(data).claim()) {
      assertRefused(
          Launcher.run("up", "--free-ports", "--data", data.toString()),
          data + " is in use by another `tally up`; stop that one or pass another --data.");
    }
  }

  @Test
  void noParallelismIsWrongUsage() throws Exception {
    Launcher.Result result = Launcher.run("up", "--parallelism", "0", "--data", data.toString());
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("--parallelism must be from 1 to");
  }

  private void assertRefused(Launcher.Result result, String sentence) {
    assertThat(result).isEqualTo(new Launcher.Result(1, "", "tally: " + sentence + "\n"));
    assertThat(data.resolve("logs")).doesNotExist();
  }
}
