package dev.tally.bench.serve;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.RedisOptions;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The stock reader's Redis. Call it on an event loop: each has one pipelined connection. */
final class ResultCache {
  private static final long TTL_SECONDS = 300;

  private final Map<Thread, Future<RedisConnection>> connections = new ConcurrentHashMap<>();
  private final RedisOptions options;

  ResultCache(int port) {
    options =
        new RedisOptions()
            .setConnectionString("redis://127.0.0.1:" + port)
            .setMaxWaitingHandlers(1 << 16);
  }

  /** One round trip for a whole batch. The answer has a null for each miss. */
  Future<Response> get(List<String> names) {
    Request get = Request.cmd(Command.MGET);
    names.forEach(get::arg);
    return connection().compose(redis -> redis.send(get));
  }

  void put(String name, long total) {
    connection()
        .compose(
            redis ->
                redis.send(
                    Request.cmd(Command.SET).arg(name).arg(total).arg("EX").arg(TTL_SECONDS)));
  }

  private Future<RedisConnection> connection() {
    return connections.computeIfAbsent(
        Thread.currentThread(),
        loop -> Redis.createClient(Vertx.currentContext().owner(), options).connect());
  }
}
