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

/** Does what {@code nodetool flush} does, so that the local store answers reads from its files. */
final class StoreFiles {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private StoreFiles() {}

  /**
   * Flushes a keyspace and waits for its compactions. Returns how many files hold the buckets, or
   * nothing for a user's own store, which is left to flush when it will.
   */
  @SuppressWarnings("BanJNDI") // The other end is the store that this run started.
  static Optional<Integer> settle(BenchServers rig, String keyspace)
      throws IOException, InterruptedException, JMException, AttachNotSupportedException {
    ProcessHandle store = rig.servers().get("store");
    if (store == null) {
      return Optional.empty();
    }
    VirtualMachine jvm = VirtualMachine.attach(String.valueOf(store.pid()));
    try (JMXConnector connector =
        JMXConnectorFactory.connect(new JMXServiceURL(jvm.startLocalManagementAgent()))) {
      MBeanServerConnection beans = connector.getMBeanServerConnection();
      beans.invoke(
          new ObjectName("org.apache.cassandra.db:type=StorageService"),
          "forceKeyspaceFlush",
          new Object[] {keyspace, new String[0]},
          new String[] {String.class.getName(), String[].class.getName()});
      long began = System.nanoTime();
      do {
        Thread.sleep(200);
      } while (gauge(beans, "type=Compaction,name=PendingTasks") > 0
          && System.nanoTime() - began < PATIENCE.toNanos());
      return Optional.of(
          gauge(beans, "type=Table,keyspace=" + keyspace + ",scope=buckets,name=LiveSSTableCount"));
    } finally {
      jvm.detach();
    }
  }

  private static int gauge(MBeanServerConnection beans, String name)
      throws IOException, JMException {
    return ((Number)
            beans.getAttribute(new ObjectName("org.apache.cassandra.metrics:" + name), "Value"))
        .intValue();
  }
}
