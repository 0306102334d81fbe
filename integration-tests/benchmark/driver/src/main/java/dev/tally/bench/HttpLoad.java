package dev.tally.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tally.bench.Outcomes.CallOutcome;
import dev.tally.bench.Outcomes.Fate;
import dev.tally.stack.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends prepared requests to a reader on loopback, and checks every answer. It may share its cores
 * with the servers, so it is one thread over plain sockets, with one request at a time on each.
 */
final class HttpLoad implements AutoCloseable {
  private static final long SECOND = 1_000_000_000;
  private static final int FIRST_CONNECTIONS = 64;
  private static final int MAX_CONNECTIONS = 512;
  private static final long RETRY_NANOS = SECOND / 10;
  private static final long PATIENCE_NANOS = 60 * SECOND;
  private static final String LENGTH = "content-length:";

  /** A call that is due some nanoseconds after the start. If it retries, it does so once. */
  record Shot(CheckedCall call, long due, boolean retries) {}

  private static final class ReaderLink {
    final SocketChannel channel;
    final ByteBuffer response = ByteBuffer.allocate(16 << 10);
    @Nullable Shot shot;

    ReaderLink(SocketChannel channel) {
      this.channel = channel;
    }
  }

  private final InetSocketAddress reader;
  private final Selector selector = Selector.open();
  private final Deque<ReaderLink> idle = new ArrayDeque<>();
  private final Queue<Shot> waiting = new PriorityQueue<>(Comparator.comparingLong(Shot::due));
  private List<CallOutcome> outcomes = new ArrayList<>();
  private long began;
  private int underWay;
  private int next;

  HttpLoad(int port) throws IOException {
    reader = new InetSocketAddress(InetAddress.getAllByName(Loopback.HOST)[0], port);
    for (int i = 0; i < FIRST_CONNECTIONS; i++) {
      idle.push(connect());
    }
  }

  /** Evenly spaced calls for a span of seconds, going on through the list from the last spell. */
  List<Shot> steady(List<CheckedCall> calls, double lookupsPerSecond, double from, double to) {
    double gap = calls.get(0).lookups() / lookupsPerSecond;
    return IntStream.range(0, Math.max(1, (int) ((to - from) / gap)))
        .mapToObj(i -> new Shot(nextOf(calls), (long) ((from + i * gap) * SECOND), false))
        .toList();
  }

  /** Open loop: each shot goes when it is due, whatever became of the others. */
  Outcomes open(List<Shot> shots) throws IOException {
    begin();
    waiting.addAll(shots);
    long end = shots.stream().mapToLong(Shot::due).max().orElse(0);
    while (!waiting.isEmpty() || underWay > 0) {
      step(end);
    }
    return new Outcomes(outcomes);
  }

  /** Closed loop: keeps some requests under way. It warms up, and gauges a reader's capacity. */
  Outcomes closed(List<CheckedCall> calls, int atOnce, double seconds) throws IOException {
    begin();
    long end = (long) (seconds * SECOND);
    while (elapsed() < end || !waiting.isEmpty() || underWay > 0) {
      while (elapsed() < end && underWay + waiting.size() < atOnce) {
        waiting.add(new Shot(nextOf(calls), elapsed(), false));
      }
      step(end);
    }
    return new Outcomes(outcomes);
  }

  /** Closed loop, until each call has been made once. */
  Outcomes eachOnce(List<CheckedCall> calls, int atOnce) throws IOException {
    begin();
    Iterator<CheckedCall> left = calls.iterator();
    long lastDue = 0;
    while (left.hasNext() || !waiting.isEmpty() || underWay > 0) {
      while (left.hasNext() && underWay + waiting.size() < atOnce) {
        lastDue = elapsed();
        waiting.add(new Shot(left.next(), lastDue, false));
      }
      step(lastDue);
    }
    return new Outcomes(outcomes);
  }

  private CheckedCall nextOf(List<CheckedCall> calls) {
    next = (next + 1) % calls.size();
    return calls.get(next);
  }

  private void begin() {
    outcomes = new ArrayList<>();
    began = System.nanoTime();
  }

  private long elapsed() {
    return System.nanoTime() - began;
  }

  private void step(long end) throws IOException {
    long now = elapsed();
    if (now > end + PATIENCE_NANOS) {
      throw new IllegalStateException("A reader left requests unanswered for a minute.");
    }
    while (underWay < MAX_CONNECTIONS && !waiting.isEmpty() && waiting.element().due <= now) {
      send(waiting.remove());
    }
    boolean canSend = underWay < MAX_CONNECTIONS && !waiting.isEmpty();
    if (canSend && underWay == 0) {
      // A selector waits whole milliseconds, which would add as much as an idle reader takes.
      LockSupport.parkNanos(waiting.element().due - elapsed());
      selector.selectNow();
    } else {
      selector.select(canSend ? Math.max(1, (waiting.element().due - elapsed()) / 1_000_000) : 100);
    }
    for (SelectionKey key : selector.selectedKeys()) {
      receive((ReaderLink) key.attachment());
    }
    selector.selectedKeys().clear();
  }

  private void send(Shot shot) throws IOException {
    ReaderLink connection = idle.isEmpty() ? connect() : idle.pop();
    connection.shot = shot;
    underWay++;
    ByteBuffer request = ByteBuffer.wrap(shot.call.request());
    // An idle socket's buffer has room for a whole request.
    while (request.hasRemaining()) {
      connection.channel.write(request);
    }
  }

  private void receive(ReaderLink connection) throws IOException {
    Shot shot = connection.shot;
    if (connection.channel.read(connection.response) < 0 || shot == null) {
      connection.channel.close();
      idle.remove(connection);
      if (shot != null) {
        finish(shot, Fate.FAILED);
      }
      return;
    }
    String response =
        new String(connection.response.array(), 0, connection.response.position(), ISO_8859_1);
    if (isWhole(response)) {
      connection.response.clear();
      connection.shot = null;
      idle.push(connection);
      finish(shot, fate(shot.call, response));
    }
  }

  private static boolean isWhole(String response) {
    int headEnd = response.indexOf("\r\n\r\n");
    if (headEnd < 0) {
      return false;
    }
    int length = response.indexOf(LENGTH) + LENGTH.length();
    return response.length()
        >= headEnd
            + 4
            + Integer.parseInt(response.substring(length, response.indexOf('\r', length)).strip());
  }

  private static Fate fate(CheckedCall call, String response) {
    if (response.startsWith("HTTP/1.1 200")) {
      return call.isAnsweredBy(response) ? Fate.ANSWERED : Fate.FAILED;
    }
    if (response.startsWith("HTTP/1.1 4")) {
      throw new IllegalStateException("A reader did not accept a request: " + response);
    }
    return response.startsWith("HTTP/1.1 503") ? Fate.REFUSED : Fate.FAILED;
  }

  private void finish(Shot shot, Fate fate) {
    underWay--;
    outcomes.add(new CallOutcome(shot.due, elapsed(), fate));
    if (fate != Fate.ANSWERED && shot.retries) {
      waiting.add(new Shot(shot.call, elapsed() + RETRY_NANOS, false));
    }
  }

  private ReaderLink connect() throws IOException {
    SocketChannel channel = SocketChannel.open(reader);
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    ReaderLink connection = new ReaderLink(channel);
    channel.register(selector, SelectionKey.OP_READ, connection);
    return connection;
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
  }
}
