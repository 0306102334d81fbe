package dev.tally.mysql;

import com.mysql.cj.conf.ConnectionPropertiesTransform;
import java.util.Locale;
import java.util.Properties;

/**
 * Debezium gives the driver its TLS mode in lower case, and the driver raises it in the JVM's
 * locale. In a Turkish one, the i of "verify" then becomes a letter that no mode has.
 */
public final class UpperCaseSslMode implements ConnectionPropertiesTransform {
  @Override
  public Properties transformProperties(Properties options) {
    options.computeIfPresent("sslMode", (name, mode) -> mode.toString().toUpperCase(Locale.ROOT));
    return options;
  }
}
