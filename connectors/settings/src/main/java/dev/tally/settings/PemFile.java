package dev.tally.settings;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A file of certificates or a key, and the setting that names it. It is read where it is used,
 * which for a job is not where the settings were. Each failure is an {@link InvalidSettings}.
 */
public record PemFile(String setting, String path) {
  private static final int MAX_BYTES = 1 << 20;

  public byte[] bytes() {
    try (var in = Files.newInputStream(Path.of(path))) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw unusable("is over 1 MiB");
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw unusable("does not exist");
    } catch (AccessDeniedException e) {
      throw unusable("may not be read by this user");
    } catch (IOException e) {
      throw unusable("cannot be read: " + e.getMessage());
    }
  }

  /** One or more, in the file's order. */
  public List<Certificate> certificates() {
    String expected = "must hold certificates in PEM form (BEGIN CERTIFICATE), and no key";
    try {
      var found =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(bytes()));
      if (found.isEmpty()) {
        throw unusable(expected);
      }
      return List.copyOf(found);
    } catch (CertificateException e) {
      throw unusable(expected);
    }
  }

  /** The certificates as trusted authorities, in the one format that every driver reads. */
  public KeyStore trustStore() {
    try {
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      for (Certificate authority : certificates()) {
        store.setCertificateEntry("authority-" + store.size(), authority);
      }
      return store;
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  public InvalidSettings unusable(String problem) {
    return new InvalidSettings(List.of(setting + ": " + path + " " + problem + "."));
  }

  /** For a client that trusts these authorities and no others, or with null the JDK's. */
  public static SSLContext trusting(@Nullable PemFile authorities) {
    try {
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(authorities == null ? null : authorities.trustStore());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM cannot set up TLS: " + e.getMessage(), e);
    }
  }
}
