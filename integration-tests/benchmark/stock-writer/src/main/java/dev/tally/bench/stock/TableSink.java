package dev.tally.bench.stock;

import com.datastax.driver.core.Cluster;
import com.datastax.driver.core.ConsistencyLevel;
import com.datastax.driver.core.HostDistance;
import com.datastax.driver.core.PoolingOptions;
import com.datastax.driver.core.ProtocolVersion;
import com.datastax.driver.core.QueryOptions;
import com.datastax.driver.core.ResultSet;
import com.datastax.driver.core.policies.DCAwareRoundRobinPolicy;
import com.datastax.driver.core.policies.TokenAwarePolicy;
import dev.tally.bench.contender.Message;
import java.util.Date;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.cassandra.shaded.com.google.common.util.concurrent.ListenableFuture;
import org.apache.flink.streaming.connectors.cassandra.AbstractCassandraTupleSink;
import org.apache.flink.streaming.connectors.cassandra.CassandraSinkBaseConfig;
import org.apache.flink.streaming.connectors.cassandra.ClusterBuilder;
import org.apache.flink.streaming.connectors.cassandra.NoOpCassandraFailureHandler;

/** The connector's tuple sink, with its prepared statement, writing (key, start, total). */
final class TableSink extends AbstractCassandraTupleSink<Tuple3<String, Long, Long>> {
  TableSink(String table, Map<String, String> store) {
    super(
        "INSERT INTO %s.%s (key, start, value) VALUES (?, ?, ?)"
            .formatted(store.get("keyspace"), table),
        new ClusterFactory(new HashMap<>(store)),
        CassandraSinkBaseConfig.newBuilder()
            .setMaxConcurrentRequests(Integer.parseInt(store.get("concurrency")))
            .build(),
        new NoOpCassandraFailureHandler());
  }

  @Override
  @SuppressWarnings("JavaUtilDate") // The driver's type for a timestamp.
  protected Object[] extract(Tuple3<String, Long, Long> total) {
    return new Object[] {total.f0, new Date(total.f1), total.f2};
  }

  @Override
  public ListenableFuture<ResultSet> send(Tuple3<String, Long, Long> total) {
    JobTotals.WRITES_SENT.increment();
    ListenableFuture<ResultSet> stored = super.send(total);
    stored.addListener(JobTotals::stored, Runnable::run);
    return stored;
  }

  @Override
  public void writeWatermark(Watermark watermark) {
    JobTotals.reached(this, watermark.getTimestamp());
  }

  private static final class ClusterFactory extends ClusterBuilder {
    private final Map<String, String> values;

    ClusterFactory(Map<String, String> values) {
      this.values = values;
    }

    @Override
    protected Cluster buildCluster(Cluster.Builder builder) {
      Message store = new Message("store", values);
      if (store.has("user")) {
        builder.withCredentials(store.text("user"), store.text("password"));
      }
      return builder
          .addContactPoints(store.text("hosts").split(",", -1))
          .withPort((int) store.number("port"))
          .withProtocolVersion(ProtocolVersion.V4)
          .withLoadBalancingPolicy(
              new TokenAwarePolicy(
                  DCAwareRoundRobinPolicy.builder().withLocalDc(store.text("datacenter")).build()))
          .withQueryOptions(
              new QueryOptions()
                  .setConsistencyLevel(ConsistencyLevel.LOCAL_QUORUM)
                  .setDefaultIdempotence(true))
          .withPoolingOptions(
              new PoolingOptions().setMaxRequestsPerConnection(HostDistance.LOCAL, 4096))
          .withoutMetrics()
          .build();
    }
  }
}
