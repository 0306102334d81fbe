package dev.tally.it.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import dev.tally.stack.DataFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** What one release stored at one moment, and what it answered. A sample is never edited. */
record Sample(Path folder) {
  static final String COUNTERS_TOPIC = "counters-topic.jsonl";
  static final String REJECTED_TOPIC = "rejected-topic.jsonl";

  /** The events that the ingest route had written and the job had not read. */
  static final String BACKLOG = "events-topic.jsonl";

  static final String ANSWERS = "answers.jsonl";
  static final String ANSWERS_AFTER_BACKLOG = "answers-after-backlog.jsonl";

  /** The statement that creates each table. */
  static final String MYSQL_TABLES = "mysql-tables.sql";

  static final String MYSQL_ROWS = "mysql-rows.jsonl";

  /** The statements that create each table and put its rows back. */
  static final String KEYSPACE = "keyspace.cql";

  static final String MIGRATIONS = "migrations.jsonl";

  /** A MySQL row. Its times are text, as {@code LocalDateTime} writes them. */
  record SqlRow(String table, JsonNode columns) {}

  record Answer(String path, JsonNode body) {}

  /** A file of the schemas module, by its name on the class path. */
  record Migration(String resource, String sha256) {
    static Migration of(String resource, byte[] content) throws NoSuchAlgorithmException {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(content);
      return new Migration(resource, HexFormat.of().formatHex(digest));
    }
  }

  /** The stamp and the newest checkpoint, in their places. */
  DataFolder data() {
    return new DataFolder(folder.resolve("data"));
  }

  static Path newestCheckpoint(DataFolder data) throws IOException {
    try (Stream<Path> files = Files.walk(data.flink().checkpoints())) {
      return files
          .filter(file -> file.endsWith("_metadata"))
          .max(Comparator.comparingLong(Sample::checkpointNumber))
          .orElseThrow();
    }
  }

  private static long checkpointNumber(Path metadata) {
    return Long.parseLong(metadata.getParent().getFileName().toString().replace("chk-", ""));
  }

  List<String> lines(String file) throws IOException {
    return Files.readAllLines(folder.resolve(file));
  }

  <T> List<T> read(String file, Class<T> type) throws IOException {
    List<T> values = new ArrayList<>();
    for (String line : lines(file)) {
      values.add(Json.MAPPER.readValue(line, type));
    }
    return values;
  }

  Answers answers(String file) throws IOException {
    Answers answers = new Answers();
    read(file, Answer.class).forEach(answer -> answers.byPath().put(answer.path, answer.body));
    return answers;
  }

  void writeLines(String file, List<String> lines) throws IOException {
    Files.write(folder.resolve(file), lines);
  }

  void write(String file, Collection<?> values) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Object value : values) {
      lines.add(Json.MAPPER.writeValueAsString(value));
    }
    writeLines(file, lines);
  }

  void write(String file, Answers answers) throws IOException {
    var entries = answers.byPath().entrySet().stream();
    write(file, entries.map(answer -> new Answer(answer.getKey(), answer.getValue())).toList());
  }
}
