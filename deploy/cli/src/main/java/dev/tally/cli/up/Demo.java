package dev.tally.cli.up;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.Json;
import dev.tally.kafka.EventWriter;
import dev.tally.settings.Settings;
import dev.tally.stack.FolderWrites;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Fills a stack with something to look at. A file records how far the events reach, so a later run
 * adds only the time since. Ids cover a crash between publishing and recording.
 */
record Demo(
    LocalService service,
    Settings.Kafka kafka,
    Path publishedThrough,
    Clock clock,
    Consumer<String> say) {
  private static final Duration WEATHER_HISTORY = Duration.ofDays(7);

  /** It holds the whole of last month, on any day and in any zone. */
  private static final Duration USAGE_HISTORY = Duration.ofDays(63);

  private static final String KEY = "rain_drops:city:" + DemoWeather.CITIES.get(0);
  private static final String USUAL_URL = "http://127.0.0.1:" + Settings.DEFAULTS.http().port();

  /** Publishes until interrupted. {@code show} gets the first answer, once the history counts. */
  void run(Consumer<String> show) throws IOException, InterruptedException {
    say.accept("Defining the demo's counters");
    defineCounters();
    try (EventWriter writer = new EventWriter(kafka)) {
      say.accept("Published " + publishUpToNow(writer) + " events of history");
      service.await("/v1/status", status -> status.path("lag").asLong(-1) == 0);
      show.accept(firstAnswer());
      long swipedThrough = clock.instant().getEpochSecond();
      DemoCards cards = new DemoCards(swipedThrough);
      while (true) {
        Thread.sleep(1000);
        try {
          publishUpToNow(writer);
          long now = Math.max(swipedThrough, clock.instant().getEpochSecond());
          writer.publish(cards.between(swipedThrough, now));
          swipedThrough = now;
        } catch (IllegalStateException e) {
          say.accept("The demo will try again. " + e.getMessage());
        }
      }
    }
  }

  static JsonNode counters() throws IOException {
    try (InputStream in = Demo.class.getResourceAsStream("demo-counters.json")) {
      return Json.MAPPER.readTree(in);
    }
  }

  private void defineCounters() throws IOException, InterruptedException {
    JsonNode counters = counters();
    for (JsonNode counter : counters) {
      if (service.get(path(counter)).isEmpty()) {
        service.post("/v1/counters", counter);
      }
    }
    for (JsonNode counter : counters) {
      service.await(path(counter), found -> !found.path("status").asText().equals("pending"));
    }
  }

  private static String path(JsonNode counter) {
    return "/v1/counters/" + counter.path("name").asText();
  }

  private int publishUpToNow(EventWriter writer) throws IOException, InterruptedException {
    long now = clock.instant().getEpochSecond();
    long from =
        Files.exists(publishedThrough)
            ? Long.parseLong(Files.readString(publishedThrough).strip())
            : 0;
    List<byte[]> events =
        new ArrayList<>(
            DemoWeather.between(Math.max(from, now - WEATHER_HISTORY.toSeconds()), now));
    events.addAll(DemoUsage.between(Math.max(from, now - USAGE_HISTORY.toSeconds()), now));
    writer.publish(events);
    FolderWrites.write(publishedThrough, Math.max(from, now) + "\n");
    return events.size();
  }

  private String firstAnswer() throws InterruptedException {
    String query = "/v1/count?key=" + KEY + "&fromTime=now-7d";
    JsonNode answer = service.await(query, any -> true);
    return """
        %s in the last 7 days: %s
        New events arrive every second. Ask again:

          curl '%s%s'

        Or ask about all cities:

        %s
        A stolen card trips an alert in a few seconds, and another one each minute. Watch:

          %s

        Or do without a terminal:

          Explore the rain         %3$s/#/counters/rainfall/explore
          Close last month's bill  %3$s/#/counters/hosting_bill/bill
          Watch the alerts         %3$s/#/alerts
          Load a file of your own  %3$s/#/load
        """
        .formatted(
            KEY,
            answer.path("value"),
            service.url(),
            query,
            suggestions(service.url()),
            command("alerts --follow", service.url()));
  }

  static String suggestions(String url) {
    return "  %s\n  %s\n"
        .formatted(
            command("totals rainfall --group-by city_id,site --from now-7d", url),
            command("totals usual_wind --group-by city_id -p 95", url));
  }

  /** To paste into another shell in the same folder. */
  private static String command(String words, String url) {
    String program = Files.isRegularFile(Path.of("tally")) ? "./tally " : "tally ";
    return program + words + (url.equals(USUAL_URL) ? "" : " --url " + url);
  }
}
