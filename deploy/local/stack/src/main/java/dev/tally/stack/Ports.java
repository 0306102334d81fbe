package dev.tally.stack;

/** The ports that users connect to. */
public record Ports(int http, int flink, int kafka, int cql, int mysql) {
  /** An HTTP port of 0 takes a free one. */
  public static Ports standard(int http) {
    return new Ports(http == 0 ? Loopback.freePort() : http, 8081, 9092, 9042, 3306);
  }

  public static Ports free() {
    return new Ports(
        Loopback.freePort(),
        Loopback.freePort(),
        Loopback.freePort(),
        Loopback.freePort(),
        Loopback.freePort());
  }

  public void requireFree() {
    requireFree(http, "the HTTP service");
    requireFree(flink, "the Flink UI");
    requireFree(kafka, "Kafka");
    requireFree(cql, "the store");
    requireFree(mysql, "MySQL");
  }

  private static void requireFree(int port, String use) {
    if (!Loopback.isFree(port)) {
      throw new StackException(
          "Port " + port + ", for " + use + ", is in use; free it or pass --free-ports.");
    }
  }
}
