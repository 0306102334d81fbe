package dev.tally.mysql;

import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.MysqlDataSource;
import dev.tally.settings.Settings;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import javax.sql.DataSource;

/** Driver policy, in one place. It avoids DriverManager, which cannot see into a Flink job. */
public final class Connections {
  private Connections() {}

  /** No connect or read waits longer than the timeout, even on a frozen server. */
  public static DataSource to(Settings.MySql mysql, Duration timeout) {
    return to(mysql, timeout, "");
  }

  static DataSource to(Settings.MySql mysql, Duration timeout, String moreOptions) {
    // A bad file stops a command at its start, and not at some later connection.
    var unused = TrustStoreFile.of(mysql);
    MysqlDataSource source = new DriverSource(mysql);
    source.setUrl(
        "jdbc:mysql://%s:%s/%s?connectTimeout=%4$s&socketTimeout=%4$s"
                .formatted(host(mysql), mysql.port(), mysql.database(), timeout.toMillis())
            + "&characterEncoding=UTF-8&tinyInt1isBit=false&zeroDateTimeBehavior=CONVERT_TO_NULL"
            + moreOptions);
    source.setUser(mysql.user());
    source.setPassword(mysql.password().reveal());
    return source;
  }

  /** Adds the TLS settings to each connection, and tells their failures from a silent server. */
  private static final class DriverSource extends MysqlDataSource {
    private static final String REJECTED_CONNECTION = "28000";

    private final Settings.MySql mysql;

    DriverSource(Settings.MySql mysql) {
      this.mysql = mysql;
    }

    @Override
    protected Connection getConnection(Properties options) throws SQLException {
      options.setProperty(
          "sslMode",
          switch (mysql.tls()) {
            // MySQL's default login method needs an encrypted connection.
            case OFF -> "PREFERRED";
            case VERIFY_CA -> "VERIFY_CA";
            case VERIFY_FULL -> "VERIFY_IDENTITY";
          });
      TrustStoreFile.of(mysql)
          .ifPresent(
              file -> {
                options.setProperty("trustCertificateKeyStoreUrl", file.toUri().toString());
                options.setProperty("trustCertificateKeyStorePassword", TrustStoreFile.PASSWORD);
              });
      try {
        return super.getConnection(options);
      } catch (SQLException e) {
        throw explained(e);
      }
    }

    private static SQLException explained(SQLException failure) {
      for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
        if (cause instanceof CertificateException) {
          return new SQLException(
              "TLS failed, since its certificate is not trusted. Check mysql.caFile and mysql.host. "
                  + cause.getMessage(),
              REJECTED_CONNECTION,
              cause);
        }
        if (cause instanceof CJException
            && String.valueOf(cause.getMessage()).contains("SSL Connection required")) {
          return new SQLException(
              "it offers no TLS, which mysql.tls demands.", REJECTED_CONNECTION, cause);
        }
      }
      return failure;
    }
  }

  private static String host(Settings.MySql mysql) {
    String host = mysql.host();
    return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
  }
}
