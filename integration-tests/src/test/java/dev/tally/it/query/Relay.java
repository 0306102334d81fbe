package dev.tally.it.query;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;

/** Stands between a client and a shared server, so that a test can take the server away alone. */
public final class Relay implements AutoCloseable {
  public enum Mode {
    PASSING,
    /** Connections stay open and nothing moves, as with a stopped process. */
    FROZEN,
    /** Connections are closed, as with a killed one. */
    DEAD
  }

  private final ServerSocket listener;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final int target;
  private Mode mode;
  private long bytesLeft = Long.MAX_VALUE;

  public Relay(int target, Mode mode) throws IOException {
    this(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), target, mode);
  }

  public Relay(InetSocketAddress at, int target, Mode mode) throws IOException {
    listener = new ServerSocket(at.getPort(), 50, at.getAddress());
    this.target = target;
    this.mode = mode;
    inBackground(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Passes that many more bytes, and then freezes in the middle of whatever is under way. */
  public synchronized void freezeAfter(long bytes) throws IOException {
    become(Mode.PASSING);
    bytesLeft = bytes;
  }

  public synchronized boolean isFrozen() {
    return mode == Mode.FROZEN;
  }

  public synchronized void become(Mode next) throws IOException {
    bytesLeft = Long.MAX_VALUE;
    mode = next;
    notifyAll();
    if (next == Mode.DEAD) {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    become(Mode.DEAD);
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
      sockets.addAll(List.of(client, server));
      inBackground(() -> pass(client, server));
      inBackground(() -> pass(server, client));
    }
  }

  private Void pass(Socket from, Socket to) throws IOException, InterruptedException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] bytes = new byte[8_192];
      for (int read; (read = from.getInputStream().read(bytes)) >= 0 && mayPass(read); ) {
        to.getOutputStream().write(bytes, 0, read);
      }
      return null;
    }
  }

  private synchronized boolean mayPass(int bytes) throws InterruptedException {
    bytesLeft -= bytes;
    if (bytesLeft < 0) {
      mode = Mode.FROZEN;
    }
    while (mode == Mode.FROZEN) {
      wait();
    }
    return mode == Mode.PASSING;
  }

  /** A task ends by an exception when its socket is closed. */
  private static void inBackground(Callable<Void> task) {
    Thread thread = new Thread(new FutureTask<>(task), "relay");
    thread.setDaemon(true);
    thread.start();
  }
}
