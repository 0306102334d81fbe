package dev.tally.it;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The design's layout table: where each package lives, what it may use, and who knows an engine.
 */
class LayoutTest {
  private static final String SCHEMAS = "json counter bucket event record alert store";
  private static final String SETTINGS = SCHEMAS + " settings";
  private static final String STAGE =
      SETTINGS + " formats kafka scylla commit commit.intake commit.state rollup rollup.serde";
  private static final String API = SETTINGS + " service.http";
  private static final String QUERY =
      API + " kafka scylla service.alerts service.query.read service.query.scan";
  private static final String CLIENT = SETTINGS + " cli";
  private static final String SERVERS = SETTINGS + " kafka scylla mysql stack";

  /** A package below {@code dev.tally}, its module, and the packages that it may use. */
  private record Room(String name, String folder, String mayUse) {
    boolean holds(JavaClass type) {
      return type.getPackageName().equals("dev.tally." + name)
          && Path.of(type.getSource().orElseThrow().getUri()).startsWith(built(folder));
    }
  }

  private static final List<Room> ROOMS =
      List.of(
          new Room("json", "schemas", ""),
          new Room("counter", "schemas", "json"),
          new Room("bucket", "schemas", "json counter"),
          new Room("event", "schemas", "json counter bucket"),
          new Room("record", "schemas", "json counter bucket event"),
          new Room("alert", "schemas", "json counter bucket"),
          new Room("store", "schemas", "json counter bucket alert"),
          new Room("settings", "connectors/settings", SCHEMAS),
          new Room("files", "connectors/files", SCHEMAS),
          new Room("files.send", "connectors/files", SCHEMAS + " files"),
          new Room("formats", "connectors/formats", SETTINGS),
          new Room("kafka", "connectors/kafka", SETTINGS),
          new Room("scylla", "connectors/scylla", SETTINGS),
          new Room("mysql", "connectors/mysql", SETTINGS),
          new Room("binlog", "connectors/binlog", SETTINGS + " mysql"),
          new Room("client", "connectors/client", ""),
          new Room("commit", "jobs/commit", SCHEMAS),
          new Room("commit.intake", "jobs/commit", SCHEMAS + " commit"),
          new Room("commit.state", "jobs/commit", SCHEMAS + " commit commit.intake"),
          new Room("rollup.serde", "jobs/rollup", SCHEMAS + " commit commit.state"),
          new Room("rollup.source", "jobs/rollup", STAGE),
          new Room("rollup.decode", "jobs/rollup", STAGE + " rollup.source"),
          new Room("rollup.dedupe", "jobs/rollup", STAGE + " rollup.decode"),
          new Room("rollup.commit", "jobs/rollup", STAGE + " rollup.decode"),
          new Room(
              "rollup",
              "jobs/rollup",
              STAGE + " rollup.source rollup.decode rollup.dedupe rollup.commit"),
          new Room("cdc", "jobs/config-cdc", SETTINGS + " kafka mysql binlog"),
          new Room("service.http", "jobs/service", SETTINGS),
          new Room("service.alerts", "jobs/service", API + " kafka"),
          new Room("service.query.read", "jobs/service", API),
          new Room("service.query.scan", "jobs/service", API + " service.query.read"),
          new Room("service.query", "jobs/service", QUERY),
          new Room("service.ingest", "jobs/service", API + " kafka"),
          new Room("service.admin.preview", "jobs/service", API + " formats kafka mysql"),
          new Room(
              "service.admin", "jobs/service", API + " kafka scylla mysql service.admin.preview"),
          new Room("service.load", "jobs/service", API + " kafka files files.send service.ingest"),
          new Room("service.portal", "jobs/service", API + " service.load"),
          new Room(
              "service.server",
              "jobs/service",
              QUERY + " service.query service.ingest service.load service.admin service.portal"),
          new Room("stack", "deploy/local/stack", ""),
          new Room("cli.client", "deploy/cli", CLIENT),
          new Room("cli.send", "deploy/cli", CLIENT + " cli.client files files.send"),
          new Room("cli.up", "deploy/cli", SERVERS + " formats cli cli.client"),
          new Room(
              "cli",
              "deploy/cli",
              SERVERS + " commit service.http service.server cli.client cli.send cli.up"));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(ROOMS.stream().map(room -> built(room.folder)).distinct().toList());

  @Test
  void everyClassIsInAPackageOfItsFolder() {
    assertThat(CLASSES)
        .allSatisfy(
            type ->
                assertThat(ROOMS)
                    .as("A room for %s", type.getName())
                    .anyMatch(room -> room.holds(type)));
  }

  @Test
  void eachPackageUsesOnlyThoseBelowIt() {
    for (Room room : ROOMS) {
      noClasses()
          .that(in(room.name))
          .should()
          .dependOnClassesThat(
              resideInAPackage("dev.tally..").and(not(in(room.name + " " + room.mayUse))))
          .check(CLASSES);
    }
  }

  @Test
  void eachClassNameHasOneMeaning() {
    assertThat(CLASSES)
        .filteredOn(JavaClass::isTopLevelClass)
        .map(JavaClass::getSimpleName)
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.kafka.clients.., kafka client",
    "com.datastax..,             scylla",
    "java.sql..,                 mysql binlog",
    "com.mysql..,                mysql",
    "io.debezium..,              binlog",
    "org.apache.flink..,         rollup.. cdc",
    "io.vertx..,                 service..",
    "org.apache.commons.csv..,   files service.query",
    "org.dhatim..,               files",
    "com.standardwebhooks..,     service.alerts",
    "org.apache.avro..,          formats",
    "com.google.protobuf..,      formats",
    "com.squareup.wire..,        formats",
    "org.dhatim.fastexcel..,     files",
    "picocli..,                  cli..",
  })
  void anEngineIsKnownOnlyToItsOwnPackages(String engine, String packages) {
    noClasses()
        .that(not(in(packages)))
        .should()
        .dependOnClassesThat(
            resideInAPackage(engine)
                // Callers pass this one through the work that they give to a connector.
                .and(not(JavaClass.Predicates.type(SQLException.class))))
        .check(CLASSES);
  }

  private static DescribedPredicate<JavaClass> in(String packages) {
    String[] names =
        Stream.of(packages.strip().split(" "))
            .map(name -> "dev.tally." + name)
            .toArray(String[]::new);
    DescribedPredicate<JavaClass> resides = resideInAnyPackage(names);
    return describe("are in " + packages, type -> resides.test(type.getBaseComponentType()));
  }

  private static Path built(String folder) {
    return Launcher.CHECKOUT.resolve(folder).resolve("target/classes");
  }
}
