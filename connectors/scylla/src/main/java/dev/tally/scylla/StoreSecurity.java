package dev.tally.scylla;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import dev.tally.settings.PemFile;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Tls;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** TLS and the login to the store, and the words for their failures. */
final class StoreSecurity {
  private StoreSecurity() {}

  static void apply(Settings.Store store, CqlSessionBuilder builder) {
    if (store.user() != null && store.password() != null) {
      builder.withAuthCredentials(store.user(), store.password().reveal());
    }
    if (store.tls() != Tls.OFF) {
      var authorities = store.caFile() == null ? null : new PemFile("store.caFile", store.caFile());
      builder.withSslEngineFactory(
          new ProgrammaticSslEngineFactory(
              PemFile.trusting(authorities),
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
            .flatMap(ExceptionUtils::stream)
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
}
