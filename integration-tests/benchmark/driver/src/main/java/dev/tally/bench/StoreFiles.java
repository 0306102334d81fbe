package dev.tally.bench;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Does what {@code nodetool} does, on the local store. A user's own store is left alone. */
final class StoreFiles {
  private static final Duration PATIENCE = Duration.ofMinutes(5);
  private static final String STORAGE = "org.apache.cassandra.db:type=StorageService";

  private interface Visit<T> {
    T make(MBeanServerConnection beans) throws IOException, InterruptedException, JMException;
  }

  private StoreFiles() {}

  /**
   * Flushes a keyspace and waits for its compactions, so that the store answers reads from its
   * files. Returns how many files hold the buckets, or nothing for a user's own store.
   */
  static Optional<Integer> settle(BenchServers rig, String keyspace)
      throws IOException, InterruptedException, JMException, AttachNotSupportedException {
    return visit(
        rig,
        beans -> {
          flush(beans, keyspace);
          return (int) metric(beans, ofTable(keyspace, "buckets", "LiveSSTableCount"), "Value");
        });
  }

  /** The bytes on disk of some tables, once they are flushed and no row is there twice. */
  static Optional<Long> compactedBytes(BenchServers rig, String keyspace, String... tables)
      throws IOException, InterruptedException, JMException, AttachNotSupportedException {
    return visit(
        rig,
        beans -> {
          flush(beans, keyspace);
          beans.invoke(
              new ObjectName(STORAGE),
              "forceKeyspaceCompaction",
              new Object[] {false, keyspace, tables},
              new String[] {
                boolean.class.getName(), String.class.getName(), String[].class.getName()
              });
          long bytes = 0;
          for (String table : tables) {
            bytes += metric(beans, ofTable(keyspace, table, "LiveDiskSpaceUsed"), "Count");
          }
          return bytes;
        });
  }

  /**
   * The largest in any of a table's files, before compression. The store rounds up by a fifth at
   * most.
   */
  static Optional<Long> largestPartitionBytes(BenchServers rig, String keyspace, String table)
      throws IOException, InterruptedException, JMException, AttachNotSupportedException {
    return visit(
        rig, beans -> metric(beans, ofTable(keyspace, table, "MaxPartitionSize"), "Value"));
  }

  @SuppressWarnings("BanJNDI") // The other end is the store that this run started.
  private static <T> Optional<T> visit(BenchServers rig, Visit<T> visit)
      throws IOException, InterruptedException, JMException, AttachNotSupportedException {
    ProcessHandle store = rig.servers().get("store");
    if (store == null) {
      return Optional.empty();
    }
    VirtualMachine jvm = VirtualMachine.attach(String.valueOf(store.pid()));
    try (JMXConnector connector =
        JMXConnectorFactory.connect(new JMXServiceURL(jvm.startLocalManagementAgent()))) {
      return Optional.of(visit.make(connector.getMBeanServerConnection()));
    } finally {
      jvm.detach();
    }
  }

  private static void flush(MBeanServerConnection beans, String keyspace)
      throws IOException, InterruptedException, JMException {
    beans.invoke(
        new ObjectName(STORAGE),
        "forceKeyspaceFlush",
        new Object[] {keyspace, new String[0]},
        new String[] {String.class.getName(), String[].class.getName()});
    long began = System.nanoTime();
    do {
      Thread.sleep(200);
    } while (metric(beans, "type=Compaction,name=PendingTasks", "Value") > 0
        && System.nanoTime() - began < PATIENCE.toNanos());
  }

  private static String ofTable(String keyspace, String table, String metric) {
    return "type=Table,keyspace=%s,scope=%s,name=%s".formatted(keyspace, table, metric);
  }

  private static long metric(MBeanServerConnection beans, String name, String attribute)
      throws IOException, JMException {
    return ((Number)
            beans.getAttribute(new ObjectName("org.apache.cassandra.metrics:" + name), attribute))
        .longValue();
  }
}
