package dev.tally.mysql;

import dev.tally.settings.PemFile;
import dev.tally.settings.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code mysql.caFile} as a Java key store on disk, the only form that the MySQL clients share. */
public final class TrustStoreFile {
  /** The format wants one. The file holds only public certificates. */
  public static final String PASSWORD = "public";

  private static final Map<List<Certificate>, Path> WRITTEN = new HashMap<>();

  private TrustStoreFile() {}

  /** Ask for each connection: the authorities may change, and temporary files get cleaned up. */
  public static synchronized Optional<Path> of(Settings.MySql mysql) {
    if (mysql.caFile() == null) {
      return Optional.empty();
    }
    PemFile authorities = new PemFile("mysql.caFile", mysql.caFile());
    return Optional.of(
        WRITTEN.compute(
            authorities.certificates(),
            (certificates, file) ->
                file != null && Files.exists(file) ? file : write(authorities)));
  }

  private static Path write(PemFile authorities) {
    try {
      Path file = Files.createTempFile("tally-mysql-ca", ".jks");
      file.toFile().deleteOnExit();
      try (OutputStream out = Files.newOutputStream(file)) {
        authorities.trustStore().store(out, PASSWORD.toCharArray());
      }
      return file;
    } catch (IOException | GeneralSecurityException e) {
      throw authorities.unusable("cannot be copied to the temporary folder: " + e.getMessage());
    }
  }
}
