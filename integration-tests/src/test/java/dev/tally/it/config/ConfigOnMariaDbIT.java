package dev.tally.it.config;

import dev.tally.it.Servers;
import dev.tally.stack.Home;
import dev.tally.stack.Loopback;
import dev.tally.stack.MySqlServer;

class ConfigOnMariaDbIT extends ConfigSuite {
  @Override
  SqlServer startServer() throws Exception {
    var server = new MySqlServer(Home.current(), Servers.scratch("mariadb"), Loopback.freePort());
    return new SqlProcess(
        server, new Servers.Sql(Loopback.HOST, server.port(), MySqlServer.USER, server.password()));
  }
}
