package dev.tally.it.upgrade;

import static dev.tally.it.Stack.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.Row;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import dev.tally.it.rollup.Backup;
import dev.tally.json.Json;
import dev.tally.stack.DataFolder;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Runs the real build of each release that has no {@link Sample}, and keeps what it stored. It runs
 * by {@code integration-tests/upgrade sample}.
 */
class SampleWriter {
  private static final int RIDES = 6;

  private Stack tally;
  private Sample sample;

  @Test
  void writeMissingSamples() throws Exception {
    List<Release> lacking =
        Release.all().stream().filter(r -> !Files.exists(r.sample().folder())).toList();
    assertThat(lacking).as("The releases that have no sample yet").isNotEmpty();
    for (Release release : lacking) {
      Path checkout = release.build();
      Path scratch = Servers.scratch("sample-" + release);
      sample = new Sample(Files.createDirectory(scratch.resolve("sample")));
      tally = new Stack(scratch);
      try {
        tally.startFrom(checkout);
        useAndCopy();
      } finally {
        tally.kill();
      }
      copyMigrations(checkout);
      Files.createDirectories(release.sample().folder().getParent());
      Files.move(sample.folder(), release.sample().folder());
    }
  }

  private void useAndCopy() throws Exception {
    Customer customer = new Customer(tally);
    customer.settleIn(RIDES);
    List<String> totals = new ArrayList<>(customer.totals().byPath().keySet());
    totals.add(Customer.VISITORS);
    customer.totals().assertGivenBy(customer.service());
    Answers answers = Answers.ask(customer.service(), Customer.RECORDS);
    answers.byPath().putAll(Answers.ask(customer.service(), totals).byPath());
    // It is the Kafka record's timestamp, and a copy with an old one would soon be deleted.
    answers
        .byPath()
        .get(Customer.REJECTS)
        .path("rejected")
        .forEach(r -> ((ObjectNode) r).remove("time"));

    tally.signal("flink", "STOP");
    copyDataFolder();
    copyMySql();
    List<String> keyspace = keyspace();
    sample.write(Sample.COUNTERS_TOPIC, topic("tally.counters"));
    sample.write(Sample.REJECTED_TOPIC, topic("tally.rejected"));

    List<TopicRecord> counted = topic(Stack.EVENTS);
    customer.send(Ride.numbered(0, 2 * RIDES));
    customer.sendInOtherForms(2 * RIDES);
    customer.sendVisitors(Customer.VISITOR_COUNT - 10, Customer.VISITOR_COUNT + 10);
    sample.write(
        Sample.BACKLOG, topic(Stack.EVENTS).stream().filter(r -> !counted.contains(r)).toList());
    tally.signal("flink", "CONT");
    tally.drain();
    customer.totals().assertGivenBy(customer.service());
    sample.write(Sample.ANSWERS_AFTER_BACKLOG, Answers.ask(customer.service(), totals));

    JsonNode status = stopByLosingState();
    answers.put("/v1/status").put("state", "stopped").set("reason", status.get("reason"));
    try (CqlSession cql = tally.cql()) {
      keyspace.addAll(Backup.take(cql, List.of("halt")).inserts());
    }
    sample.writeLines(Sample.KEYSPACE, keyspace);
    sample.write(Sample.ANSWERS, answers);
  }

  /** So that the table {@code halt} has a row too. */
  private JsonNode stopByLosingState() throws IOException {
    Path checkpoints = new DataFolder(tally.data()).flink().checkpoints();
    tally.signal("flink", "STOP");
    Files.move(checkpoints, checkpoints.resolveSibling("lost"));
    tally.killAndAwaitRestart("flink");
    return await("the job to stop")
        .until(
            () -> tally.get("/v1/status").body(), s -> s.path("state").asText().equals("stopped"));
  }

  /** The state is small enough for Flink to keep all of it in the checkpoint's metadata. */
  private void copyDataFolder() throws IOException {
    Path data = tally.data();
    for (Path file :
        List.of(data.resolve("tally-format"), Sample.newestCheckpoint(new DataFolder(data)))) {
      Path copy = sample.data().path().resolve(data.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.write(copy, Files.readAllBytes(file));
    }
  }

  private void copyMySql() throws IOException, SQLException {
    List<String> tables = new ArrayList<>();
    List<Sample.SqlRow> rows = new ArrayList<>();
    try (Connection connection = tally.mysql()) {
      for (ObjectNode listed : query(connection, "SHOW TABLES")) {
        String table = listed.elements().next().asText();
        JsonNode shown = query(connection, "SHOW CREATE TABLE " + table).get(0);
        tables.add(oneLine(shown.required("Create Table").asText()) + ";");
        query(connection, "SELECT * FROM " + table)
            .forEach(row -> rows.add(new Sample.SqlRow(table, row)));
      }
    }
    sample.writeLines(Sample.MYSQL_TABLES, tables);
    sample.write(Sample.MYSQL_ROWS, rows);
  }

  private static List<ObjectNode> query(Connection connection, String sql) throws SQLException {
    List<ObjectNode> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        ObjectNode row = Json.MAPPER.createObjectNode();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          Object value = result.getObject(i);
          boolean isTime = value instanceof Temporal || value instanceof Timestamp;
          row.set(
              result.getMetaData().getColumnLabel(i),
              Json.MAPPER.valueToTree(
                  isTime ? result.getObject(i, LocalDateTime.class).toString() : value));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  private List<String> keyspace() {
    List<String> statements = new ArrayList<>();
    List<String> tables = new ArrayList<>();
    try (CqlSession cql = tally.cql()) {
      for (Row described : cql.execute("DESCRIBE KEYSPACE tally")) {
        if ("table".equals(described.getString("type"))) {
          tables.add(described.getString("name"));
          statements.add(
              oneLine(described.getString("create_statement")).replace("TABLE tally.", "TABLE "));
        }
      }
      statements.addAll(Backup.take(cql, tables).inserts());
    }
    return statements;
  }

  private List<TopicRecord> topic(String name) {
    return TopicRecord.readAll(tally.endpoints().required("kafka").asText(), name);
  }

  private void copyMigrations(Path checkout) throws Exception {
    List<Sample.Migration> migrations = new ArrayList<>();
    Path jar;
    try (Stream<Path> jars = Files.list(checkout.resolve("target/home/lib/cli"))) {
      jar =
          jars.filter(file -> file.getFileName().toString().startsWith("tally-schemas"))
              .findAny()
              .orElseThrow();
    }
    try (FileSystem schemas = FileSystems.newFileSystem(jar);
        Stream<Path> files = Files.walk(schemas.getPath("/"))) {
      for (Path file : files.filter(f -> f.toString().matches(".*\\.[cs]ql")).sorted().toList()) {
        migrations.add(Sample.Migration.of(file.toString(), Files.readAllBytes(file)));
      }
    }
    sample.write(Sample.MIGRATIONS, migrations);
  }

  private static String oneLine(String statement) {
    return statement.replaceAll("\\s*\\n\\s*", " ");
  }
}
