package dev.tally.it.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.it.Servers;
import dev.tally.settings.PemFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * An authority, a certificate from it for {@code localhost} and no address, and a stranger that
 * signed only itself. They are made once for each run.
 */
record Certificates(Path folder) {
  static final String HOST = "localhost";
  static final String STORE_PASSWORD = "changeit";

  private static Certificates shared;

  static synchronized Certificates shared() {
    if (shared == null) {
      Certificates made = new Certificates(Servers.scratch("certificates"));
      try {
        made.make();
      } catch (IOException | GeneralSecurityException e) {
        throw new IllegalStateException(e);
      }
      shared = made;
    }
    return shared;
  }

  /** The PEM certificate of {@code authority}, {@code server} or {@code stranger}. */
  String certificate(String name) {
    return folder.resolve(name + ".pem").toString();
  }

  String key(String name) {
    return folder.resolve(name + ".key").toString();
  }

  /** The server's key and certificates as PKCS 12. */
  Path serverKeyStore() {
    return folder.resolve("server.p12");
  }

  SSLContext trusting(String name) throws GeneralSecurityException {
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(new PemFile(name, certificate(name)).trustStore());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }

  private void make() throws IOException, GeneralSecurityException {
    keytool("authority", "-keyalg", "RSA", "-ext", "bc:c");
    keytool("server", "-keyalg", "RSA", "-ext", "san=dns:" + HOST, "-signer", "authority");
    keytool("stranger", "-keyalg", "EC", "-ext", "bc:c", "-ext", "san=dns:" + HOST);
    char[] password = STORE_PASSWORD.toCharArray();
    KeyStore all = KeyStore.getInstance(folder.resolve("all.p12").toFile(), password);
    for (String name : List.of("authority", "server", "stranger")) {
      write(certificate(name), "CERTIFICATE", all.getCertificate(name).getEncoded());
      write(key(name), "PRIVATE KEY", all.getKey(name, password).getEncoded());
    }
    all.deleteEntry("authority");
    all.deleteEntry("stranger");
    try (OutputStream out = Files.newOutputStream(serverKeyStore())) {
      all.store(out, password);
    }
  }

  private void keytool(String name, String... options) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-alias", name, "-dname", "CN=" + name));
    command.addAll(List.of("-keystore", "all.p12", "-storepass", STORE_PASSWORD));
    command.addAll(List.of(options));
    Process process =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
  }

  private static void write(String file, String label, byte[] content) throws IOException {
    String lines = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    Files.writeString(
        Path.of(file),
        "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n");
  }
}
