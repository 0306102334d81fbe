package dev.tally.mysql;

import com.mysql.cj.jdbc.MysqlDataSource;
import dev.tally.settings.Settings;
import java.time.Duration;
import javax.sql.DataSource;

/** Driver policy, in one place. It avoids DriverManager, which cannot see into a Flink job. */
public final class Connections {
  private Connections() {}

  /** No connect or read waits longer than the timeout, even on a frozen server. */
  public static DataSource to(Settings.MySql mysql, Duration timeout) {
    return to(mysql, timeout, "");
  }

  static DataSource to(Settings.MySql mysql, Duration timeout, String moreOptions) {
    MysqlDataSource source = new MysqlDataSource();
    source.setUrl(
        "jdbc:mysql://%s:%s/%s?connectTimeout=%4$s&socketTimeout=%4$s"
                .formatted(host(mysql), mysql.port(), mysql.database(), timeout.toMillis())
            + "&characterEncoding=UTF-8&tinyInt1isBit=false&zeroDateTimeBehavior=CONVERT_TO_NULL"
            + moreOptions);
    source.setUser(mysql.user());
    source.setPassword(mysql.password().reveal());
    return source;
  }

  private static String host(Settings.MySql mysql) {
    String host = mysql.host();
    return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
  }
}
