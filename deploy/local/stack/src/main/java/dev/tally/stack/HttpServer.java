package dev.tally.stack;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/** {@code tally serve}, as a child of the local stack. */
public record HttpServer(Home home, Path folder, int port, Path settings) implements Server {
  private static final int PROBE_MILLIS = 2000;

  @Override
  public String name() {
    return "http";
  }

  @Override
  public List<String> prepare(Path log) throws IOException {
    List<String> options = List.of("-Xms128m", "-Xmx384m", "-XX:+UseSerialGC");
    Path jar = home.lib("cli/tally-cli.jar");
    return JvmCommand.command(folder, log, options, jar, "serve", "--config", settings.toString());
  }

  @Override
  public boolean isReady() {
    try {
      URI probe = URI.create("http://" + Loopback.HOST + ":" + port + "/readyz");
      var connection = (HttpURLConnection) probe.toURL().openConnection(Proxy.NO_PROXY);
      try {
        connection.setConnectTimeout(PROBE_MILLIS);
        connection.setReadTimeout(PROBE_MILLIS);
        return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
      } finally {
        connection.disconnect();
      }
    } catch (IOException e) {
      return false;
    }
  }
}
