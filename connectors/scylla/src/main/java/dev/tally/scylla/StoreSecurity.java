package dev.tally.scylla;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import dev.tally.settings.PemFile;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Tls;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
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

  /** Present if a node was there and the settings may be at fault. API users see the message. */
  static Optional<RuntimeException> refusal(Settings.Store store, AllNodesFailedException failure) {
    List<Throwable> causes =
        failure.getAllErrors().values().stream()
            .flatMap(List::stream)
            .flatMap(error -> Stream.iterate(error, Objects::nonNull, Throwable::getCause))
            .toList();
    Optional<Throwable> distrust =
        causes.stream().filter(CertificateException.class::isInstance).findFirst();
    String why;
    if (causes.stream().anyMatch(AuthenticationException.class::isInstance)) {
      why = "The store refused the login. Check store.user and store.password.";
    } else if (distrust.isPresent()) {
      why =
          "The store's certificate is not trusted. Check store.caFile and store.hosts. "
              + distrust.get().getMessage();
    } else if (causes.stream().anyMatch(SSLException.class::isInstance)) {
      why = "The store cannot be reached by TLS. Check that it offers what store.tls demands.";
    } else if (store.tls() == Tls.OFF
        && causes.stream().anyMatch(ClosedConnectionException.class::isInstance)) {
      why =
          "The store cannot be reached: it closed the connection. If it demands TLS, set store.tls.";
    } else {
      return Optional.empty();
    }
    return Optional.of(new IllegalStateException(why, failure));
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
