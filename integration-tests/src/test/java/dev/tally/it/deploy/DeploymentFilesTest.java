package dev.tally.it.deploy;

import static dev.tally.it.deploy.Checkout.find;
import static dev.tally.it.deploy.Checkout.text;
import static dev.tally.it.deploy.Checkout.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.rollup.RollupJob;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

/** What Tally itself would make of the Compose and Kubernetes files. */
class DeploymentFilesTest {
  private static final String COMPOSE = "deploy/packaging/compose/compose.yaml";

  @Test
  void theRollupJobAcceptsItsComposeSetup() throws IOException {
    String options = yaml(COMPOSE).at("/x-rollup/environment/FLINK_PROPERTIES").asText();
    assertAccepted(Checkout.YAML.readTree(options), settings("compose", Map.of()));
  }

  @Test
  void theRollupJobAcceptsItsKubernetesSetup() throws IOException {
    JsonNode options =
        yaml("deploy/packaging/kubernetes/rollup.yaml").at("/spec/flinkConfiguration");
    assertAccepted(options, settings("kubernetes", Map.of()));
  }

  @Test
  void composeGivesTheServiceItsTokens() throws IOException {
    String tokens = yaml(COMPOSE).at("/services/tally/environment/TALLY_AUTH_TOKENS").asText();
    String filledIn = tokens.replaceAll("\\$\\{(\\w+)[^}]*}", "$1");
    assertThat(settings("compose", Map.of("TALLY_AUTH_TOKENS", filledIn)).auth().tokens())
        .extracting(Settings.Token::role)
        .containsExactly(Settings.Role.ADMIN, Settings.Role.READ);
  }

  @Test
  void thePinnedVersionsAreThoseOfTheBuild() throws IOException {
    String pom = text("pom.xml");
    String files =
        text("Dockerfile")
            + text(COMPOSE)
            + text("deploy/packaging/kubernetes/kustomization.yaml")
            + text("deploy/packaging/kubernetes/rollup.yaml")
            + text("deploy/packaging/kubernetes/config-cdc.yaml")
            + text("docs/operations.md");
    String version = "(\\d+\\.\\d+\\.\\d+)";
    assertThat(find("(?:VERSION=|newTag: |tally[:-])" + version, files))
        .containsOnly(find("<version>" + version, pom).get(0));
    assertThat(find("(?:FROM flink:|flink-s3-fs-presto-)" + version, files))
        .containsOnly(find("<flink.version>" + version, pom).get(0));
  }

  private static Settings settings(String folder, Map<String, String> variables) {
    return SettingsLoader.load(
        Checkout.path("deploy/packaging/" + folder + "/tally.yaml"), variables);
  }

  private static void assertAccepted(JsonNode options, Settings settings) {
    Configuration flink = new Configuration();
    options.properties().forEach(it -> flink.setString(it.getKey(), it.getValue().asText()));
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(flink);
    RollupJob.define(env, settings);
    assertThat(env.getConfiguration().get(CheckpointingOptions.CHECKPOINTS_DIRECTORY)).isNotBlank();
  }
}
