package dev.tally.it.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.service.http.HttpService;
import dev.tally.settings.InvalidSettings;
import dev.tally.settings.Settings;
import dev.tally.stack.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpsIT {
  private static final Certificates MADE = Certificates.shared();

  @ParameterizedTest
  @CsvSource({"server, authority, stranger", "stranger, stranger, authority"})
  void speaksOnlyTlsWithAnRsaOrEcKey(String name, String signer, String other) throws Exception {
    try (HttpService service = start(name + ".pem", name + ".key")) {
      assertThat(probe("https", service, signer)).isEqualTo(200);
      assertThatThrownBy(() -> probe("https", service, other))
          .isInstanceOf(SSLHandshakeException.class);
      assertThatThrownBy(() -> probe("http", service, signer)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void takesAChain() throws Exception {
    Files.writeString(
        MADE.folder().resolve("chain.pem"),
        Files.readString(Path.of(MADE.certificate("server")))
            + Files.readString(Path.of(MADE.certificate("authority"))));
    try (HttpService service = start("chain.pem", "server.key")) {
      assertThat(probe("https", service, "authority")).isEqualTo(200);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "absent.pem, server.key,    http.certificateFile, does not exist",
    "server.key, server.pem,    http.certificateFile, must hold certificates",
    "server.pem, absent.key,    http.keyFile,         does not exist",
    "server.pem, server.pem,    http.keyFile,         with no passphrase",
    "server.pem, server.p12,    http.keyFile,         in PEM form",
    "server.pem, stranger.key,  http.keyFile,         RSA or EC key",
    "server.pem, authority.key, http.keyFile,         is not the key of",
  })
  void refusesToStartWithABadPair(String certificate, String key, String setting, String cause) {
    assertThatThrownBy(() -> start(certificate, key))
        .isInstanceOf(InvalidSettings.class)
        .hasMessageContainingAll(setting, cause)
        .hasNoCause();
  }

  private static HttpService start(String certificate, String key) {
    Path folder = MADE.folder();
    var http =
        new Settings.Http(
            Loopback.HOST,
            0,
            null,
            List.of(),
            folder.resolve(certificate).toString(),
            folder.resolve(key).toString());
    return HttpService.start(http, Settings.DEFAULTS.auth(), List.of());
  }

  private static int probe(String scheme, HttpService service, String trusted) throws Exception {
    URI uri = URI.create(scheme + "://" + Certificates.HOST + ":" + service.port() + "/healthz");
    return HttpClient.newBuilder()
        .sslContext(MADE.trusting(trusted))
        .build()
        .send(
            HttpRequest.newBuilder(uri).timeout(Duration.ofMinutes(1)).build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
