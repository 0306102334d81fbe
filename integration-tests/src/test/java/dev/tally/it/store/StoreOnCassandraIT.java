package dev.tally.it.store;

import dev.tally.it.Servers;

class StoreOnCassandraIT extends StoreSuite {
  @Override
  Servers.Cql server() {
    return Servers.store();
  }
}
