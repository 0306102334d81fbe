package dev.tally.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** The settings of the local servers that the rest of Tally leans on. */
class ServersIT {
  @Test
  void kafkaCommitsATransactionWithARecordOverOneMebibyte() throws Exception {
    String topic = Servers.uniqueName("servers");
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", Servers.kafka()))) {
      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
    }
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            Servers.kafka(),
            "transactional.id",
            topic,
            "max.request.size",
            4 << 20);
    try (var producer =
        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      var sent = producer.send(new ProducerRecord<>(topic, new byte[2 << 20]));
      producer.commitTransaction();
      assertThat(sent.get().offset()).isZero();
    }
  }

  @Test
  void theStoreSyncsEachWrite() {
    try (CqlSession session = Servers.store().session().build()) {
      String select = "SELECT value FROM system_views.settings WHERE name = 'commitlog_sync'";
      assertThat(session.execute(select).one().getString(0)).isEqualTo("batch");
    }
  }

  @Test
  void mysqlKeepsARowBinlogAndHasNoRoot() throws Exception {
    Servers.Sql mysql = Servers.mysql();
    try (Connection connection = mysql.connect(mysql.createDatabase("servers"));
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT @@log_bin, @@binlog_format")) {
      assertThat(row.next()).isTrue();
      assertThat(row.getBoolean(1)).isTrue();
      assertThat(row.getString(2)).isEqualTo("ROW");
    }
    var root = new Servers.Sql(mysql.host(), mysql.port(), "root", "");
    assertThatThrownBy(() -> root.connect(""))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("Access denied");
  }
}
