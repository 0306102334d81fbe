package dev.tally.cli.up;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import dev.tally.settings.Settings;
import dev.tally.stack.DataFolder;
import java.util.Map;

/** Where a running stack is found: for programs as JSON, and for people as text. */
record Endpoints(Settings settings, DataFolder folder) {
  String toJson(Map<String, Long> pids) {
    ObjectNode json =
        Json.object()
            .put("http", http())
            .put("flink", settings.http().flinkUrl())
            .put("kafka", settings.kafka().servers());
    json.putObject("cql")
        .put("host", settings.store().hosts().get(0))
        .put("port", settings.store().port())
        .put("keyspace", settings.store().keyspace());
    Settings.MySql mysql = settings.mysql();
    json.putObject("mysql")
        .put("host", mysql.host())
        .put("port", mysql.port())
        .put("user", mysql.user())
        .put("password", mysql.password().reveal())
        .put("database", mysql.database());
    json.put("checkpoints", folder.flink().checkpoints().toString());
    pids.forEach(json.putObject("pids")::put);
    return json.toPrettyString() + "\n";
  }

  String toText() {
    return """
          HTTP      %s
          Flink UI  %s
          Kafka     %s
          CQL       %s:%s
          MySQL     %s:%s (the password is in %s)
          Logs      %s
        """
        .formatted(
            http(),
            settings.http().flinkUrl(),
            settings.kafka().servers(),
            settings.store().hosts().get(0),
            settings.store().port(),
            settings.mysql().host(),
            settings.mysql().port(),
            folder.endpoints(),
            folder.logs());
  }

  String http() {
    return "http://" + settings.http().host() + ":" + settings.http().port();
  }
}
