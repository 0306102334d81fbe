package dev.tally.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The archive, unpacked away from the checkout. */
class PackageIT {
  private static final String VERSION = System.getProperty("tally.version");

  @TempDir static Path folder;
  private static Path home;

  @BeforeAll
  static void unpack() throws Exception {
    Path place = Files.createDirectory(folder.resolve("my programs"));
    Path archive = Path.of("target/tally-" + VERSION + ".tar.gz").toAbsolutePath();
    run("tar", "-xzf", archive.toString(), "-C", place.toString());
    home = place.resolve("tally-" + VERSION);
  }

  @Test
  void theCommandRunsThroughALink() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("tally"), home.resolve("bin/tally"));
    assertThat(run(link.toString(), "--version")).isEqualTo("tally " + VERSION + "\n");
  }

  @Test
  void holdsTheJobsTheManualAndMariaDb() throws Exception {
    assertThat(manifest("jobs/tally-rollup.jar").getValue("Main-Class")).endsWith("RollupJob");
    assertThat(manifest("jobs/tally-config-cdc.jar").getValue("Main-Class"))
        .endsWith("ConfigCdcJob");
    assertThat(home.resolve("docs/settings.md")).isNotEmptyFile();
    assertThat(run(home.resolve("lib/mysql/bin/mariadbd").toString(), "--no-defaults", "--version"))
        .contains("MariaDB");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cli/tally-cli.jar",
        "kafka/tally-kafka-server.jar",
        "store/tally-store-server.jar",
        "flink/tally-flink-server.jar"
      })
  void eachProgramHasItsLibraries(String jar) throws IOException {
    assertThat(manifest(jar).getValue("Class-Path").split(" ", -1))
        .allSatisfy(
            name -> assertThat(home.resolve("lib").resolve(jar).resolveSibling(name)).exists());
  }

  @ParameterizedTest
  @CsvSource({"mig, migrate", "counter pau, pause", "up --free, --free-ports"})
  void bashCompletes(String typed, String offered) throws Exception {
    String script =
        """
        source "$1"
        COMP_LINE="tally $2"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_tally 2>/dev/null; echo "${COMPREPLY[@]}"
        """;
    String completion = home.resolve("share/completion.sh").toString();
    assertThat(run("bash", "-c", script, "bash", completion, typed).strip()).isEqualTo(offered);
  }

  private static Attributes manifest(String jar) throws IOException {
    try (JarFile file = new JarFile(home.resolve("lib").resolve(jar).toFile())) {
      return file.getManifest().getMainAttributes();
    }
  }

  private static String run(String... command) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("the status of %s", command[0]).isZero();
    return output;
  }
}
