package dev.tally.scylla;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import dev.tally.settings.PemFile;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Tls;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** TLS and the login to the store, and the words for their failures. */
final class StoreSecurity {
  private StoreSecurity() {}

  static void apply(Settings.Store store, CqlSessionBuilder builder) {
    if (store.user() != null && store.password() != null) {
      builder.withAuthCredentials(store.user(), store.password().reveal());
    }
    if (store.tls() != Tls.OFF) {
      builder.withSslEngineFactory(
          new ProgrammaticSslEngineFactory(
              context(store),
              null,
              /* requireHostnameValidation= */ store.tls() == Tls.VERIFY_FULL,
              /* allowDnsReverseLookupSan= */ false));
    }
  }

  /**
   * Present if a node answered and the settings are at fault. The HTTP service shows the message.
   */
  static Optional<RuntimeException> refusal(AllNodesFailedException failure) {
    for (List<Throwable> errors : failure.getAllErrors().values()) {
      for (Throwable error : errors) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
          if (cause instanceof AuthenticationException) {
            return refused(
                "The store refused the login. Check store.user and store.password.", cause);
          }
          if (cause instanceof CertificateException) {
            return refused(
                "The store's certificate is not trusted. Check store.caFile and store.hosts. "
                    + cause.getMessage(),
                cause);
          }
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<RuntimeException> refused(String message, Throwable cause) {
    return Optional.of(new IllegalStateException(message, cause));
  }

  private static SSLContext context(Settings.Store store) {
    KeyStore authorities =
        store.caFile() == null ? null : new PemFile("store.caFile", store.caFile()).trustStore();
    try {
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(authorities);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This JVM cannot set up TLS: " + e.getMessage(), e);
    }
  }
}
