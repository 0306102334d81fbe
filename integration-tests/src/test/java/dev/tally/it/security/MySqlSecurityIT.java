package dev.tally.it.security;

import dev.tally.it.Mysqld;
import dev.tally.it.Servers;
import dev.tally.stack.Loopback;
import java.util.UUID;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Mysqld.IsGiven.class)
class MySqlSecurityIT extends SqlSecuritySuite {
  @Override
  SecuredMySql startServer() throws Exception {
    var owner =
        new Servers.Sql(Loopback.HOST, Loopback.freePort(), "owner", UUID.randomUUID().toString());
    return new SecuredMySql(new Mysqld(Servers.scratch("secured-mysqld"), owner), owner);
  }
}
