package dev.tally.server.kafka;

import java.nio.file.Files;
import java.nio.file.Path;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** Formats the log folder on first use and runs the broker in the same JVM, which saves a start. */
public final class KafkaHost {
  private KafkaHost() {}

  /** Takes the broker's properties file and the log folder that it names. */
  public static void main(String[] args) {
    String properties = args[0];
    if (!Files.exists(Path.of(args[1], "meta.properties"))) {
      String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", properties};
      int status = StorageTool.execute(format, System.out);
      if (status != 0) {
        System.exit(status);
      }
    }
    Kafka.main(new String[] {properties});
  }
}
