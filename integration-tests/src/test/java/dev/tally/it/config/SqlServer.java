package dev.tally.it.config;

import dev.tally.it.Servers;

/** A server of a suite's own, which it may therefore disturb. */
interface SqlServer {
  Servers.Sql address();

  /** Ends the server, by {@code TERM} or {@code KILL}, and returns once it is back. */
  void restart(String signal) throws Exception;

  void freeze() throws Exception;

  void thaw() throws Exception;

  void stop();
}
