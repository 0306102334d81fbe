package dev.tally.it.deploy;

import static dev.tally.it.deploy.Checkout.code;
import static dev.tally.it.deploy.Checkout.find;
import static dev.tally.it.deploy.Checkout.text;
import static dev.tally.it.deploy.Checkout.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A rule on a metric that nothing exports never fires, and nothing else would say so. */
class MonitoringFilesTest {
  private static final String RULES = "deploy/packaging/monitoring/alerts.yml";
  private static final String OPERATOR = "flink_taskmanager_job_task_operator_";

  @Test
  void thePageListsExactlyTheMetricsOfTheJobs() throws IOException {
    String column =
        String.join(" ", find("(?m)^\\|[^|]*\\|([^|]*)\\|", section("Metrics of the jobs")));
    assertThat(find("`(\\w+)`", column)).containsExactlyInAnyOrderElementsOf(jobMetrics());
  }

  @Test
  void everyQueryUsesMetricsThatAreExported() throws IOException {
    List<String> exported = new ArrayList<>(serviceMetrics());
    jobMetrics().forEach(name -> exported.add(OPERATOR + name));
    exported.addAll(find("(?m)^\\| `(\\w+)`", section("Metrics of Flink and Scylla")));
    assertThat(find("\\b((?:tally|flink|scylla)_\\w+)", queries()))
        .isNotEmpty()
        .isSubsetOf(exported);
  }

  @Test
  void everyQuerySelectsJobsAndRoutesThatExist() throws IOException {
    String code = code("jobs/rollup", "jobs/config-cdc", "jobs/service");
    assertThat(find("(?:job_name|route)=~?\"([^\"]+)\"", queries()))
        .isNotEmpty()
        .allSatisfy(pattern -> assertThat(find("\"(" + pattern + ")\"", code)).isNotEmpty());
  }

  @Test
  void everyAlertLinksToItsOwnSteps() throws IOException {
    List<JsonNode> alerts = yaml(RULES).findParents("alert");
    assertThat(find("(?m)^### (Tally\\w+)$", text("docs/operations.md")))
        .isNotEmpty()
        .containsExactlyElementsOf(yaml(RULES).findValuesAsText("alert"));
    for (JsonNode alert : alerts) {
      assertThat(alert.at("/annotations/runbook").asText())
          .isEqualTo("docs/operations.md#" + alert.path("alert").asText().toLowerCase(Locale.ROOT));
    }
  }

  @Test
  void everyAlertIsTestedFiringAndQuiet() throws IOException {
    List<String> firing = new ArrayList<>();
    List<String> quiet = new ArrayList<>();
    for (JsonNode test :
        yaml("deploy/packaging/monitoring/alerts.test.yml").findParents("alertname")) {
      (test.path("exp_alerts").isEmpty() ? quiet : firing).add(test.path("alertname").asText());
    }
    assertThat(firing).hasSameElementsAs(yaml(RULES).findValuesAsText("alert"));
    assertThat(quiet).hasSameElementsAs(firing);
  }

  /** Flink's reporter puts a labelled group's key before the name. */
  private static List<String> jobMetrics() throws IOException {
    return Pattern.compile("(?:addGroup\\(\"(\\w+)\",.*)?\\.(?:counter|gauge)\\(\\s*\"(\\w+)\"")
        .matcher(code("jobs/rollup", "jobs/config-cdc"))
        .results()
        .map(match -> (match.group(1) == null ? "" : match.group(1) + "_") + match.group(2))
        .toList();
  }

  /** Micrometer adds a suffix for each kind of meter. */
  private static List<String> serviceMetrics() throws IOException {
    String code = code("jobs/service");
    String name = "\\s*\"(tally\\.[a-z.]+)\"";
    List<String> names =
        new ArrayList<>(find("(?:Gauge\\.builder\\(|gauge\\(\\s*meters,)" + name, code));
    find("(?:Counter\\.builder\\(|count\\(\\s*meters,)" + name, code)
        .forEach(counter -> names.add(counter + "_total"));
    find("Timer\\.builder\\(" + name, code)
        .forEach(t -> names.addAll(List.of(t + "_seconds_count", t + "_seconds_bucket")));
    return names.stream().map(dotted -> dotted.replace('.', '_')).toList();
  }

  private static String queries() throws IOException {
    List<String> queries = new ArrayList<>(yaml(RULES).findValuesAsText("expr"));
    queries.addAll(
        Json.MAPPER
            .readTree(text("deploy/packaging/monitoring/dashboard.json"))
            .findValuesAsText("expr"));
    return String.join("\n", queries);
  }

  private static String section(String heading) throws IOException {
    return find("(?s)## " + heading + "\n(.*?)\n## ", text("docs/monitoring.md")).get(0);
  }
}
