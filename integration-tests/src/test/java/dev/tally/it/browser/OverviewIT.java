package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.tally.it.browser.Chromium.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.tally.it.NoonZone;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The list of counters and a counter's overview, held against the events that were sent. */
class OverviewIT {
  private static final String TYPE = Servers.uniqueName("seen");

  /** One for each day from 1 March 2019. */
  private static final List<Integer> DAILY = List.of(0, 12, 6, 42, 0);

  private static final int MANY = 1_100;

  private static Stack stack;

  private final Chromium browser = new Chromium("UTC");
  private final Page page = browser.page();

  @BeforeAll
  static void count() throws Exception {
    stack = Stack.shared();
    List<String> names = new ArrayList<>();
    for (String aggregation : List.of("avg", "min", "latest", "percentile")) {
      names.add(create(aggregation, aggregation, "daily", ""));
    }
    names.add(create("sum", "sum", "sum", ", \"itemized\": true"));
    names.add(create("kept", "sum", "kept", ", \"retentionDays\": 3"));
    names.add(create("many", "sum", "many", ""));
    names.add(
        create(
            "live",
            "sum",
            "live",
            """
            , "itemized": true, "filter": [{"field": "k", "op": "ne", "value": "%s"}],
            "alerts": [{"name": "high", "window": "1h", "atLeast": [1000]}]"""
                .formatted(MARKUP)));
    names.forEach(name -> stack.awaitStatus(name, "active"));

    List<String> events = new ArrayList<>();
    for (int day = 0; day < DAILY.size(); day++) {
      events.add(event("daily", "2019-03-0%dT12:00:00Z".formatted(day + 1), "a", DAILY.get(day)));
    }
    Instant now = Instant.now();
    events.addAll(
        List.of(
            event("sum", "2019-02-28T12:00:00Z", "cancels", 5),
            event("sum", "2019-02-28T12:00:00Z", "cancels", -5),
            event("sum", "2019-03-02T12:00:00Z", "cancels", 0),
            event("sum", now.minus(Duration.ofDays(2)), "ahead", 1),
            event("sum", now.plus(Duration.ofHours(20)), "ahead", 2),
            event("sum", "2019-03-01T10:00:00Z", "12:30", 100),
            event("sum", "2019-03-02T10:00:00Z", "12:30", 30),
            event("sum", "2019-03-03T23:50:00Z", "12:30", 4),
            event("sum", "2019-03-02T10:00:00Z", MARKUP + " 50%", 7),
            event("kept", now.minus(Duration.ofDays(1)), "a", 9),
            event("kept", now, "a", 20)));
    IntStream.rangeClosed(1, MANY)
        .forEach(i -> events.add(event("many", "2019-03-01T10:00:00Z", i + ":%", i)));
    stack.publish(events);
    stack.drain();
  }

  @AfterEach
  void close() {
    browser.close();
  }

  @Test
  void allTimeHoldsZerosAtEitherEnd() {
    int sum = DAILY.stream().mapToInt(value -> value).sum();
    open("avg", "?step=1d");
    assertThat(figures())
        .containsText(
            new String[] {"Average" + sum / DAILY.size(), "Highest day42", "Lowest day0"});
    assertThat(page.locator(".range-used")).hasText("1 Mar 2019, 00:00 until 6 Mar 2019, 00:00");

    open("min", "?step=1d");
    assertThat(figures())
        .hasText(
            new String[] {
              "Minimum0Over the whole range: Fri 1 Mar 2019",
              "Highest daily minimum42Mon 4 Mar 2019"
            });
    assertThat(table().locator(".number"))
        .hasText(DAILY.stream().map(String::valueOf).toArray(String[]::new));
    browser.inspect("overview-minimum");

    open("latest", "");
    assertThat(figures().first()).containsText("Latest value0Over");

    browser.open(stack, "/?q=" + TYPE + "_daily");
    assertThat(page.locator(".counter:visible .number"))
        .hasText(new String[] {String.valueOf(sum / DAILY.size()), "0", "0", "≈6"});
    browser.inspect("counters");
  }

  @Test
  void allTimeHoldsSumsThatCancelAndEventsOfTheFuture() {
    open("sum", "?step=1d&key=" + key("sum", "cancels"));
    assertThat(page.locator(".range-used")).hasText("28 Feb 2019, 00:00 until 3 Mar 2019, 00:00");
    assertThat(total()).hasText("0");
    browser.field("Step").selectOption("1h");
    assertThat(figures().last()).hasText("Lowest hour0Thu 28 Feb 2019, 12:00");
    browser.field("Range").selectOption("custom");
    browser.field("Until").fill("2019-03-01T00:00");
    assertThat(page.locator(".range-used")).containsText("until 1 Mar 2019");
    assertThat(chart().locator(".notice")).hasCount(0);
    browser.field("Range").selectOption("7d");
    assertThat(chart()).containsText("This key has no data in this range.");

    browser.byKeyboard(browser.button("ahead"), "Enter");
    assertThat(total()).hasText("1");
    browser.field("Range").selectOption("all");
    assertThat(total()).hasText("3");
    assertThat(browser.button("ahead")).hasText("ahead3");
    assertThat(chart()).containsText("dated in the future");
    assertThat(table().locator(".number").last()).hasText("2");
    browser.inspect("overview-ahead");
  }

  @Test
  void expiredDaysAreNotChartedAsZerosAndTodayIsUnfinished() {
    open("kept", "?range=30d&step=1d&zone=" + NoonZone.now().getId().replace("+", "%2B"));
    assertThat(total()).hasText("29");
    assertThat(chart()).containsText("This counter keeps 3 days");
    assertThat(figures().nth(1)).containsText(Pattern.compile("Highest day20.*not over yet"));
    assertThat(table().last()).containsText("not over yet20");
    assertThat(table().count()).isBetween(4, 5);
    browser.inspect("overview-retention");
  }

  @Test
  void aRangeSaysWhatItLeavesOutAndItsFileIsNamed() throws Exception {
    open("sum", "?step=1d&from=2019-03-01&to=2019-03-03T23:59");
    assertThat(total()).hasText("130");
    assertThat(page.locator(".range-used")).containsText("until 3 Mar 2019, 23:45");
    assertThat(browser.field("Top keys")).containsText("until 3 Mar 2019, 23:45");
    assertThat(browser.button("12:30")).hasText("12:30130");
    assertThat(figures().last()).hasText("Lowest day30Sat 2 Mar 2019partial ones left out");
    assertThat(table().last()).hasText("Sun 3 Mar 2019cut by the range0");
    browser.inspect("overview-cut");

    browser.byKeyboard(browser.button("Extend to midnight"), "Enter");
    assertThat(total()).hasText("134");
    assertThat(browser.button("12:30")).hasText("12:30134");
    assertThat(browser.button("Extend to midnight")).isHidden();

    // The last event is on the 4th in both zones.
    browser.field("Zone").selectOption("Europe/Kyiv");
    assertThat(total()).hasText("130");
    browser.field("Zone").selectOption("Asia/Kolkata");
    assertThat(browser.link("See its lines")).hasAttribute("href", Pattern.compile("Kolkata"));
    Download file = page.waitForDownload(browser.button("CSV")::click);
    assertThat(file.suggestedFilename())
        .isEqualTo(TYPE + "_sum_12-30_1d_2019-03-01_until_2019-03-04.csv");
    assertThat(Files.readAllLines(file.path()))
        .containsExactly(
            "time,value",
            "2019-03-01T00:00:00+05:30,100",
            "2019-03-02T00:00:00+05:30,30",
            "2019-03-03T00:00:00+05:30,0");

    browser.link("See its lines").click();
    assertThat(page.locator("td.amount")).hasText(new String[] {"100", "30"});
    page.goBack();
    browser.link("Explore this key").click();
    assertThat(page.locator(".explore .figure .value:visible").first()).hasText("130");
  }

  @Test
  void aPercentileIsChosenAndMarkedAsAnEstimate() {
    open("percentile", "?step=1d");
    assertThat(figures().first()).containsText("Median≈6Estimated");
    browser.field("Percentile").selectOption("75");
    assertThat(figures()).containsText(new String[] {"75th percentile≈12", "Highest day≈42"});
    assertThat(page.locator(".keys .row")).hasText("a≈12");
    page.reload();
    assertThat(total()).hasText("≈12");
    assertThat(table().locator(".number"))
        .hasText(DAILY.stream().map(value -> "≈" + value).toArray(String[]::new));
    assertThat(browser.link("See its lines")).hasCount(0);
    browser.inspect("overview-percentile");
  }

  @Test
  void keysAreFoundWhateverTheyHold() {
    open("sum", "?range=all");
    search("50%", MARKUP + " 50%7");
    browser.button(MARKUP).click();
    assertThat(total()).hasText("7");
    browser.inspect("overview-search");
    search(":30", "12:30134");

    // These are too many to search in the browser.
    open("many", "");
    assertThat(browser.field("Top keys")).containsText("Top 12 of over 1,000 keys");
    assertThat(total()).hasText("1,100");
    browser.inspect("overview-many");
    search("7:%", "7:%7");
    search(key("many", "8:%"), "8:%8");
    search(key("many", "9%3A%25"), "9:%9");
    browser.field("Search keys").fill("5");
    long fives = IntStream.rangeClosed(1, MANY).filter(i -> ("" + i).startsWith("5")).count();
    assertThat(browser.field("Top keys")).containsText("Top 12 of " + fives + " keys");
    browser.byKeyboard(browser.button("Show more"), "Enter");
    assertThat(page.locator(".keys .row")).hasCount(48);
  }

  @Test
  void eachRefusalLeadsOn() {
    open("sum", "?from=2019-03-04&to=2018-03-01&step=15m");
    assertThat(chart()).containsText("The range ends before it starts");
    browser.inspect("overview-reversed");
    browser.byKeyboard(browser.button("Swap them"), "Enter");
    assertThat(chart()).containsText("Too many points");
    browser.button("Use the automatic step").click();
    assertThat(total()).hasText("134");

    open("sum", "?range=all&key=" + key("min", "a"));
    assertThat(chart()).containsText("This is not a key of this counter");
    browser.inspect("overview-foreign-key");
    browser.link("Open it in its own counter").click();
    assertThat(figures().first()).containsText("Minimum0");
    page.goBack();
    browser.button("Show the largest key").click();
    assertThat(total()).hasText("134");
  }

  @Test
  void openPagesFollowEventsAndErasures() throws Exception {
    // The pages rest for seconds between requests.
    page.context()
        .addInitScript("{const wait = setTimeout; setTimeout = (f, ms) => wait(f, ms / 5)}");
    Page list = page.context().newPage();
    list.navigate(stack.endpoints().required("http").asText() + "/#/?q=" + TYPE + "+onerror");
    Locator row = list.locator(".counter:visible");
    assertThat(row).containsText("Only where k is not " + MARKUP);
    assertThat(row.locator(".traits .badge")).hasText(new String[] {"itemized", "1 alert rule"});
    assertThat(row).containsText("No data yet");
    open("live", "?range=7d");
    assertThat(chart()).containsText("Nothing to chart yet");
    browser.inspect("overview-empty");

    stack.publish(List.of(event("live", "2019-03-02T10:00:00Z", "gone", 5)));
    assertThat(chart()).containsText("No data in this range");
    browser.button("Show all time").click();
    assertThat(total()).hasText("5");

    stack.publish(
        List.of(
            event("live", "2018-12-31T10:00:00Z", "gone", 10),
            event("live", "2019-04-01T10:00:00Z", "gone", 20),
            event("live", "2019-04-01T10:00:00Z", "stays", 1)));
    assertThat(total()).hasText("35");
    assertThat(page.locator(".range-used")).hasText("31 Dec 2018, 00:00 until 2 Apr 2019, 00:00");
    assertThat(row.locator(".number")).hasText("35");

    String counter = TYPE + "_live";
    String erasure = "{\"counter\": \"%s\", \"dimensions\": {\"k\": \"gone\"}}";
    stack.http("POST", "/v1/erasures", erasure.formatted(counter)).ok();
    stack.http("POST", "/v1/counters/" + counter + "/close", "{\"before\": \"2019-05-01\"}").ok();
    assertThat(chart()).containsText("This key has no data");
    assertThat(total()).isHidden();
    assertThat(page.locator(".keys .row")).hasText(new String[] {"stays1"});
    assertThat(row.locator(".number")).hasText("1");
    assertThat(row).containsText("closed before 1 May 2019");
  }

  @Test
  void withNoCountersTheListLeadsToAFileAndToTheForm() {
    // The stack has other tests' counters.
    page.route(
        "**/v1/counters",
        route -> route.fulfill(new Route.FulfillOptions().setBody("{\"counters\": []}")));
    browser.open(stack, "/");
    assertThat(page.locator(".state a").first()).hasAttribute("href", "#/load");
    browser.inspect("counters-empty");
    browser.byKeyboard(browser.link("Define a counter"), "Enter");
    assertThat(page.locator("h1")).hasText("New counter");
  }

  /** Of {@code v} by {@code k}. It is named after the type and the suffix, as are its events. */
  private static String create(String suffix, String aggregation, String events, String more)
      throws Exception {
    String counter =
        """
        {"name": "%1$s_%2$s", "template": "%1$s_%2$s:{k}", "aggregation": "%3$s",
         "eventType": "%1$s_%4$s", "valueField": "v"%5$s}"""
            .formatted(TYPE, suffix, aggregation, events, more);
    return stack.http("POST", "/v1/counters", counter).ok().path("name").asText();
  }

  private static String event(String suffix, Object time, String k, int v) {
    return "{\"type\": \"%s_%s\", \"time\": \"%s\", \"k\": \"%s\", \"v\": %d}"
        .formatted(TYPE, suffix, time, k, v);
  }

  private static String key(String suffix, String k) {
    return TYPE + "_" + suffix + ":" + k;
  }

  private void open(String suffix, String view) {
    browser.open(stack, "/counters/" + TYPE + "_" + suffix + view);
    assertThat(page.locator("h1")).hasText(TYPE + "_" + suffix);
  }

  private void search(String text, String onlyRow) {
    browser.field("Search keys").fill(text);
    assertThat(page.locator(".keys .row")).hasText(new String[] {onlyRow});
  }

  private Locator chart() {
    return browser.field("Chart");
  }

  private Locator figures() {
    return chart().locator(".figure");
  }

  private Locator total() {
    return figures().first().locator(".value");
  }

  /** Its rows, once it is open. */
  private Locator table() {
    if (browser.field("Values").isHidden()) {
      page.getByText("Values as a table").click();
    }
    return page.locator("tbody tr");
  }
}
