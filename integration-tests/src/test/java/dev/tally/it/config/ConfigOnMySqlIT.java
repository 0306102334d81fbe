package dev.tally.it.config;

import dev.tally.it.Mysqld;
import dev.tally.it.Servers;
import dev.tally.stack.Loopback;
import java.util.UUID;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Mysqld.IsGiven.class)
class ConfigOnMySqlIT extends ConfigSuite {
  @Override
  SqlServer startServer() throws Exception {
    var address =
        new Servers.Sql(Loopback.HOST, Loopback.freePort(), "owner", UUID.randomUUID().toString());
    return new SqlProcess(new Mysqld(Servers.scratch("mysqld"), address), address);
  }
}
