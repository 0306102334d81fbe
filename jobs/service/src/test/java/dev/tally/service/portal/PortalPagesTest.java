package dev.tally.service.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.json.Json;
import dev.tally.service.http.HttpService;
import dev.tally.settings.Secret;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class PortalPagesTest {
  private static final Pattern REFERENCE =
      Pattern.compile("(?:(?:href|src)=\"portal/|from \"(?=\\.))([^\"]+)\"");
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static HttpService service;

  @BeforeAll
  static void start() throws Exception {
    var http = new Settings.Http("127.0.0.1", 0, "https://flink.example/", List.of(), null, null);
    var tokens =
        List.of(
            new Settings.Token("reader", new Secret("reads"), Role.READ),
            new Settings.Token("owner", new Secret("owns"), Role.ADMIN));
    service =
        HttpService.start(http, new Settings.Auth(false, tokens), List.of(new PortalPages(http)));
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @Test
  void thePageNeedsNoTokenAndAllowsNothingInline() throws Exception {
    var page = get("/?utm_source=mail");

    assertThat(page.statusCode()).isEqualTo(200);
    assertThat(page.headers().allValues("Content-Type"))
        .containsExactly("text/html; charset=utf-8");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'", "trusted-types 'none'")
        .doesNotContain("unsafe", "http", "*");
  }

  @Test
  void everyFileThatIsUsedIsServedAndNoneIsUnused() throws Exception {
    Set<String> used = new HashSet<>();
    Deque<String> waiting = new ArrayDeque<>(List.of("index.html"));
    while (!waiting.isEmpty()) {
      String name = waiting.pop();
      if (used.add(name)) {
        var file = get("/portal/" + name);
        assertThat(file.statusCode()).as(name).isEqualTo(200);
        REFERENCE
            .matcher(file.body())
            .results()
            .forEach(found -> waiting.add(URI.create(name).resolve(found.group(1)).toString()));
      }
    }

    // The build's own folder may still hold files that an earlier commit had.
    Path folder = Path.of("src/main/resources/dev/tally/service/portal/pages");
    try (Stream<Path> written = Files.walk(folder)) {
      assertThat(
              written.filter(Files::isRegularFile).map(file -> folder.relativize(file).toString()))
          .isSubsetOf(used);
    }
    assertThat(get("/portal/Pages.class").statusCode()).isEqualTo(404);
    assertThat(get("/portal/..%2FPages.class").statusCode()).isEqualTo(404);
  }

  @Test
  void aFileThatTheBrowserHoldsIsNotSentAgain() throws Exception {
    var first = get("/portal/main.js");
    String tag = first.headers().firstValue("ETag").orElseThrow();

    assertThat(first.headers().allValues("Cache-Control")).containsExactly("no-cache");
    assertThat(get("/portal/main.js", "If-None-Match", tag).statusCode()).isEqualTo(304);
    assertThat(get("/portal/routes.js", "If-None-Match", tag).statusCode()).isEqualTo(200);
  }

  @Test
  void thePageLearnsItsSettingsAndItsRoleWithAToken() throws Exception {
    assertThat(get("/portal/settings").statusCode()).isEqualTo(401);
    assertThat(get("/portal/settings", "Authorization", "Bearer reads").body())
        .contains("\"flinkUrl\":\"https://flink.example/\"", "Asia/Kolkata", "Europe/Kyiv")
        .doesNotContain("Etc/");
    assertThat(get("/portal/admin", "Authorization", "Bearer reads").statusCode()).isEqualTo(403);
    assertThat(get("/portal/admin", "Authorization", "Bearer owns").statusCode()).isEqualTo(204);
  }

  @Test
  void theTypesAreThoseOfTheUplotThatIsServed() throws Exception {
    String version =
        Json.MAPPER
            .readTree(Path.of("package.json").toFile())
            .at("/devDependencies/uplot")
            .asText();

    assertThat(new String(PagesFile.all().get("uplot.js").bytes(), UTF_8))
        .contains("uPlot (v" + version + ")");
  }

  private static HttpResponse<String> get(String path, String... header) throws Exception {
    var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + service.port() + path));
    if (header.length > 0) {
      request.headers(header);
    }
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
