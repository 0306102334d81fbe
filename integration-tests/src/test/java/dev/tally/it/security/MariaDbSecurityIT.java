package dev.tally.it.security;

import dev.tally.it.Servers;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Tls;
import org.junit.jupiter.api.Test;

class MariaDbSecurityIT extends SqlSecuritySuite {
  @Override
  SecuredMySql startServer() throws Exception {
    return SecuredMySql.mariaDb();
  }

  @Test
  void aServerWithoutTlsIsNotSpokenToInTheClear() {
    Servers.Sql plain = Servers.mysql();
    refused(
        new Settings.MySql(
            Certificates.HOST,
            plain.port(),
            "tally",
            plain.user(),
            Passwords.of("unsent"),
            Tls.VERIFY_FULL,
            null),
        "offers no TLS");
  }
}
