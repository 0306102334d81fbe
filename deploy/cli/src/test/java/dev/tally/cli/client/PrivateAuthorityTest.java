package dev.tally.cli.client;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.cli.TallyCommand;
import dev.tally.json.Json;
import dev.tally.service.http.Api;
import dev.tally.service.http.HttpService;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Route;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A client command against the real HTTP server, under a certificate that the JDK does not know.
 */
class PrivateAuthorityTest {
  private static final String PASSWORD = "changeit";

  private final StringWriter err = new StringWriter();
  @TempDir private Path folder;

  @Test
  void httpsNeedsTheAuthorityAndTheRightName() throws Exception {
    KeyStore keys = selfSignedForLocalhost();
    String certificate = pem("CERTIFICATE", keys.getCertificate("server").getEncoded());
    String key = pem("PRIVATE KEY", keys.getKey("server", PASSWORD.toCharArray()).getEncoded());
    Api api =
        () ->
            List.of(
                Route.get(
                    "/v1/status",
                    Role.READ,
                    request -> completedFuture(Reply.json(Json.MAPPER.createObjectNode()))));
    Settings.Http http = new Settings.Http("127.0.0.1", 0, null, List.of(), certificate, key);
    try (HttpService service = HttpService.start(http, Settings.DEFAULTS.auth(), List.of(api))) {
      String url = "https://localhost:" + service.port();
      assertThat(run("status", "--url", url, "--ca-file", certificate)).as("%s", err).isZero();
      assertThat(run("status", "--url", url)).isEqualTo(1);
      assertThat(err.toString()).contains("Cannot trust", "TALLY_CA_FILE");
      assertThat(
              run(
                  "status",
                  "--url",
                  "https://127.0.0.1:" + service.port(),
                  "--ca-file",
                  certificate))
          .isEqualTo(1);
      assertThat(err.toString()).contains("Cannot trust https://127.0.0.1");
    }
  }

  private KeyStore selfSignedForLocalhost() throws Exception {
    Path store = folder.resolve("server.p12");
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool",
                "-keystore",
                store.toString(),
                "-storepass",
                PASSWORD));
    command.addAll(
        List.of(
            "-genkeypair -alias server -keyalg EC -dname CN=localhost -ext san=dns:localhost"
                .split(" ", -1)));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    return KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
  }

  private String pem(String label, byte[] content) throws IOException {
    String text =
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content));
    return Files.writeString(folder.resolve(label + ".pem"), text).toString();
  }

  private int run(String... words) {
    return TallyCommand.run(new PrintWriter(new StringWriter()), new PrintWriter(err), words);
  }
}
