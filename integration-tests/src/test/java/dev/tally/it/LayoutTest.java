package dev.tally.it;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The design's layout table: which folder may use which, and who may touch each outside system. */
class LayoutTest {
  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry("schemas", List.of()),
          Map.entry("connectors/client", List.of()),
          Map.entry("connectors/kafka", List.of("schemas")),
          Map.entry("connectors/scylla", List.of("schemas")),
          Map.entry("connectors/mysql", List.of("schemas")),
          Map.entry("connectors/binlog", List.of("schemas", "connectors/mysql")),
          Map.entry("connectors/http", List.of("schemas")),
          Map.entry("jobs/rollup", List.of("schemas", "connectors/kafka", "connectors/scylla")),
          Map.entry(
              "jobs/config-cdc",
              List.of("schemas", "connectors/kafka", "connectors/mysql", "connectors/binlog")),
          Map.entry(
              "jobs/query",
              List.of("schemas", "connectors/kafka", "connectors/scylla", "connectors/http")),
          Map.entry(
              "jobs/portal",
              List.of(
                  "schemas",
                  "connectors/kafka",
                  "connectors/scylla",
                  "connectors/mysql",
                  "connectors/http")));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(MAY_USE.keySet().stream().map(LayoutTest::built).toList());

  @Test
  void eachFolderUsesOnlyThoseBelowIt() {
    MAY_USE.forEach(
        (folder, allowed) ->
            noClasses()
                .that(in(List.of(folder)))
                .should()
                .dependOnClassesThat(
                    JavaClass.Predicates.resideInAPackage("dev.tally..")
                        .and(not(in(List.of(folder)).or(in(allowed)))))
                .check(CLASSES));
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.kafka.clients.., connectors/kafka connectors/client",
    "com.datastax..,             connectors/scylla",
    "java.sql..,                 connectors/mysql connectors/binlog",
    "com.mysql..,                connectors/mysql",
    "io.debezium..,              connectors/binlog",
    "org.apache.flink..,         jobs/rollup jobs/config-cdc",
    "io.vertx..,                 connectors/http jobs/query jobs/portal",
  })
  void anEngineIsKnownOnlyToItsOwnFolders(String engine, String folders) {
    noClasses()
        .that(not(in(List.of(folders.split(" ", -1)))))
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideInAPackage(engine)
                // Callers pass this one through the work that they give to a connector.
                .and(not(JavaClass.Predicates.type(SQLException.class))))
        .check(CLASSES);
  }

  private static DescribedPredicate<JavaClass> in(List<String> folders) {
    return describe(
        "are in " + folders,
        type ->
            type.getBaseComponentType()
                .getSource()
                .map(source -> source.getUri())
                .filter(uri -> uri.getScheme().equals("file"))
                .filter(uri -> folders.stream().anyMatch(at -> Path.of(uri).startsWith(built(at))))
                .isPresent());
  }

  private static Path built(String folder) {
    return Launcher.CHECKOUT.resolve(folder).resolve("target/classes");
  }
}
