package dev.tally.stack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on the one address that the local stack listens on. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private static final Set<Integer> GIVEN_OUT = ConcurrentHashMap.newKeySet();

  private Loopback() {}

  /**
   * A free port below the kernel's ephemeral range. One from that range could be taken by any
   * outgoing connection while its server is starting or restarting.
   */
  public static int freePort() {
    for (int attempt = 0; attempt < 1000; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(20_000, 32_000);
      if (GIVEN_OUT.add(port) && isFree(port)) {
        return port;
      }
    }
    throw new StackException("No free port was found on " + HOST + " from 20000 to 31999.");
  }

  static boolean isFree(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.setReuseAddress(true);
      socket.bind(address(port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  public static boolean accepts(int port) {
    return answers(port, false);
  }

  /** Whether a server that speaks first does so. */
  static boolean greets(int port) {
    return answers(port, true);
  }

  private static boolean answers(int port, boolean mustGreet) {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      socket.setSoTimeout(2000);
      socket.connect(address(port), 2000);
      return !mustGreet || socket.getInputStream().read() >= 0;
    } catch (IOException e) {
      return false;
    }
  }

  // The default loopback address would be ::1 on a JVM that prefers IPv6.
  private static InetSocketAddress address(int port) throws IOException {
    return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
  }
}
