package dev.tally.stack;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.sun.nio.file.ExtendedOpenOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One Cassandra node, which stands in for Scylla. */
public record StoreServer(Home home, Path folder, int port, int gossipPort) implements Server {
  public static final String DATACENTER = "datacenter1";

  public StoreServer(Home home, Path folder, int port) {
    this(home, folder, port, Loopback.freePort());
  }

  @Override
  public String name() {
    return "store";
  }

  @Override
  public List<String> prepare(Path log) throws IOException {
    Path config =
        FolderWrites.writeTemplate(
            folder.resolve("cassandra.yaml"),
            Map.of("port", port, "gossipPort", gossipPort, "logAccess", logAccess()));
    Files.createDirectories(folder.resolve("triggers"));
    List<String> options =
        List.of(
            "-Xms384m",
            "-Xmx768m",
            "-XX:+UseParallelGC",
            "-Dcassandra.config=" + config.toUri(),
            "-Dcassandra.storagedir=.",
            "-Dcassandra.triggers_dir=triggers",
            "-Dcassandra-foreground=yes",
            "-Djdk.attach.allowAttachSelf=true",
            // A lone node has no peers to wait for.
            "-Dcassandra.skip_wait_for_gossip_to_settle=0",
            "-Dcassandra.ring_delay_ms=0",
            "-Dcassandra.shutdown_announce_in_ms=0",
            "-Dcassandra.superuser_setup_delay_ms=0");
    return JvmCommand.command(folder, log, options, home.lib("store/tally-store-server.jar"));
  }

  /**
   * Direct writes to the commit log cost less than syncing a mapped file, and are on the disk when
   * they return too. Cassandra's own {@code auto} does not notice a file system that refuses them.
   */
  private String logAccess() throws IOException {
    Path probe = Files.createDirectories(folder).resolve("direct-probe");
    try {
      FileChannel.open(probe, CREATE, WRITE, ExtendedOpenOption.DIRECT).close();
      return "direct";
    } catch (IOException | UnsupportedOperationException refused) {
      return "legacy";
    } finally {
      Files.deleteIfExists(probe);
    }
  }

  @Override
  public boolean isReady() {
    return Loopback.accepts(port);
  }
}
