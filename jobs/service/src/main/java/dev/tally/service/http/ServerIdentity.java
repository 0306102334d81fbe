package dev.tally.service.http;

import dev.tally.settings.PemFile;
import dev.tally.settings.Settings;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/** The certificate and key for HTTPS. A bad pair is refused here, and not by each client later. */
final class ServerIdentity {
  private ServerIdentity() {}

  /** Null for plain HTTP. */
  static @Nullable KeyCertOptions of(Settings.Http http, Vertx vertx) {
    if (http.certificateFile() == null || http.keyFile() == null) {
      return null;
    }
    PemFile chain = new PemFile("http.certificateFile", http.certificateFile());
    PemFile key = new PemFile("http.keyFile", http.keyFile());
    PublicKey certified = chain.certificates().get(0).getPublicKey();
    PemKeyCertOptions pair =
        new PemKeyCertOptions()
            .setCertValue(Buffer.buffer(chain.bytes()))
            .setKeyValue(Buffer.buffer(key.bytes()));
    PrivateKey held;
    try {
      var keys = (X509KeyManager) pair.getKeyManagerFactory(vertx).getKeyManagers()[0];
      held = keys.getPrivateKey(keys.chooseServerAlias(certified.getAlgorithm(), null, null));
    } catch (Exception e) {
      // The parser's message may quote the key.
      throw key.unusable(
          "must hold the certificate's RSA or EC key in PEM form, with no passphrase");
    }
    if (held == null || !belongTogether(held, certified)) {
      throw key.unusable("is not the key of the first certificate in " + chain.path());
    }
    return pair;
  }

  private static boolean belongTogether(PrivateKey held, PublicKey certified) {
    try {
      Signature signature =
          Signature.getInstance(
              held.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
      signature.initSign(held);
      byte[] signed = signature.sign();
      signature.initVerify(certified);
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
