package dev.tally.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.tally.cli.TallyCommand;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTP server whose answers a test writes chunk by chunk. A script that throws aborts one. */
final class ScriptedService implements AutoCloseable {
  record Received(String target, String body) {}

  record Printed(int status, String out, String err) {}

  private final List<Received> received = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private volatile HttpHandler script = HttpExchange::close;

  ScriptedService() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          received.add(new Received(exchange.getRequestURI().toString(), body));
          script.handle(exchange);
          exchange.close();
        });
    server.start();
  }

  void follow(HttpHandler next) {
    script = next;
  }

  void answerWith(String json) {
    follow(exchange -> begin(exchange, 200, "application/json").append(json).flush());
  }

  /** One answer for each request, in turn: a status, a space and JSON with ' for its quotes. */
  void answerInTurn(String... answers) {
    Queue<String> left = new ConcurrentLinkedQueue<>(List.of(answers));
    follow(
        exchange -> {
          String[] next = left.remove().split(" ", 2);
          begin(exchange, Integer.parseInt(next[0]), "application/json")
              .append(next[1].replace('\'', '"'))
              .flush();
        });
  }

  static Writer begin(HttpExchange exchange, int status, String contentType) throws IOException {
    exchange.getResponseHeaders().add("Content-Type", contentType);
    exchange.sendResponseHeaders(status, 0);
    return new OutputStreamWriter(exchange.getResponseBody(), UTF_8);
  }

  List<Received> received() {
    return received;
  }

  /** The words of a command, with this service's address. */
  List<String> addressed(String... words) {
    List<String> all = new ArrayList<>(List.of(words));
    all.add("--url=127.0.0.1:" + server.getAddress().getPort());
    return all;
  }

  Printed run(String... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        TallyCommand.run(
            new PrintWriter(out), new PrintWriter(err), addressed(words).toArray(String[]::new));
    return new Printed(status, out.toString(), err.toString());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
