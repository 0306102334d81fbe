package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.tally.it.browser.Chromium.MARKUP;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.ColorScheme;
import dev.tally.it.NoonZone;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The Explore tab's tables, tooltips and files, against the events that they come from. */
class ExploreIT {
  private static final String TYPE = Servers.uniqueName("sale");
  private static final String ZONE = "America/New_York";
  private static final String ODD = "Bergen, \"west\": 5%";
  private static final List<Sale> SALES = sales();

  private record Sale(Instant time, String shop, String channel, BigDecimal amount) {
    Sale(String time, String shop, String channel, String amount) {
      this(Instant.parse(time), shop, channel, new BigDecimal(amount));
    }

    /** Its day's start in the zone, as a file spells it. */
    String day() {
      ZoneId zone = ZoneId.of(ZONE);
      return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
          time.atZone(zone).toLocalDate().atStartOfDay(zone));
    }

    String json(String type) {
      return """
          {"type": "%s", "time": "%s", "shop": "%s", "channel": "%s", "amount": %s}"""
          .formatted(type, time, shop.replace("\"", "\\\""), channel, amount);
    }
  }

  /** New York's 10 March had 23 hours. The second sale is in its last, and on the 11th in UTC. */
  private static List<Sale> sales() {
    List<Sale> sales = new ArrayList<>();
    sales.add(new Sale("2019-03-09T12:00:00Z", MARKUP, "web", "9007199254740993"));
    sales.add(new Sale("2019-03-11T03:30:00Z", MARKUP, "till", "0.25"));
    sales.add(new Sale("2019-03-09T15:00:00Z", ODD, "web", "700"));
    sales.add(new Sale("2019-03-12T15:00:00Z", ODD, "web", "100"));
    sales.add(new Sale("2019-03-12T16:00:00Z", ODD, "till", "40"));
    sales.add(new Sale("2019-03-11T15:00:00Z", "Returns", "till", "-300.5"));
    for (int i = 1; i <= 22; i++) {
      String time = "2019-03-%02dT15:00:00Z".formatted(9 + i % 4);
      sales.add(new Sale(time, "Shop " + i, "web", String.valueOf(10 * i)));
    }
    return List.copyOf(sales);
  }

  @BeforeAll
  static void count() throws Exception {
    Stack stack = Stack.shared();
    Map<String, String> counters =
        Map.of(
            "sum", definition("sum", TYPE, ":{shop}:{channel}", "sum", true),
            "avg", definition("avg", TYPE, ":{shop}:{channel}", "avg", false),
            "ranks", definition("ranks", TYPE, ":{shop}", "percentile", false),
            "plain", definition("plain", TYPE + "_plain", "", "sum", false));
    for (String counter : counters.values()) {
      stack.http("POST", "/v1/counters", counter).ok();
    }
    counters.keySet().forEach(name -> stack.awaitStatus(TYPE + "_" + name, "active"));
    stack.publish(SALES.stream().map(sale -> sale.json(TYPE)).toList());
    stack.drain();
  }

  @Test
  void groupsAreRankedComparedExportedAndDrilledInto() throws Exception {
    try (Chromium browser = new Chromium(ZONE)) {
      Page page = open(browser, "sum", "");
      assertThat(browser.field("Range")).hasValue("all");
      assertThat(total(page)).hasText(shown(sum(sale -> true)));
      assertThat(page.locator(".groups h2")).hasText("The 20 largest groups");
      assertRanking(page, sale -> true, Sale::shop, 20);

      // The tab chose this range itself, so it is not for the others.
      Locator bill = browser.link("Bill");
      bill.focus();
      assertThat(bill).hasAttribute("href", Pattern.compile("/bill$"));

      browser.field("Step").selectOption("1d");
      Download totals = page.waitForDownload(browser.button("CSV of all groups")::click);
      assertThat(totals.suggestedFilename())
          .isEqualTo(TYPE + "_sum_by-shop_2019-03-09_until_2019-03-13.csv");
      assertFile(totals, "shop,value", sale -> cell(sale.shop));
      assertFile(
          page.waitForDownload(browser.button("CSV by step")::click),
          "shop,time,value",
          sale -> cell(sale.shop) + "," + sale.day());

      browser.byKeyboard(browser.button("Show more"), "Enter");
      assertRanking(page, sale -> true, Sale::shop, 100);
      compare(browser);
      filter(browser);
      drill(browser);
    }
  }

  private void compare(Chromium browser) {
    Page page = browser.page();
    Locator legend = page.locator(".legend .named");
    assertThat(legend).hasText(new String[] {MARKUP, ODD, "Shop 22", "Shop 21", "Shop 20"});
    browser.field("Chart Shop 22").press("Space");
    browser.field("Chart Shop 21").press("Space");
    browser.field("Chart Returns").press("Space");
    List<String> charted = List.of(MARKUP, ODD, "Shop 20", "Returns");
    assertThat(legend).hasText(charted.toArray(String[]::new));

    page.reload();
    browser.byKeyboard(page.locator(".chart"), "Home");
    for (String day : List.of("2019-03-09", "2019-03-10", "2019-03-11", "2019-03-12")) {
      assertThat(page.locator(".tip .named"))
          .hasText(
              charted.stream()
                  .map(
                      shop ->
                          shop + shown(sum(s -> s.shop.equals(shop) && s.day().startsWith(day))))
                  .toArray(String[]::new));
      page.keyboard().press("ArrowRight");
    }
    page.getByText("Values as a table").click();
    assertThat(page.locator(".over-time tbody tr").nth(2).locator("td"))
        .hasText(new String[] {"Mon 11 Mar 2019", "0", "0", "0", "-300.5"});
    browser.inspect("explore-full");
  }

  private void filter(Chromium browser) {
    Page page = browser.page();
    browser.byKeyboard(browser.button("Filter on shop"), "Enter");
    page.keyboard().type("west");
    browser.byKeyboard(page.locator(".picker .chip:has-text('Bergen')"), "Space");
    browser.field("Values of shop").fill("");
    page.locator(".picker .chip:has-text('<img')").click();
    browser.field("Group by").getByText("channel").click();
    Predicate<Sale> wanted = sale -> List.of(ODD, MARKUP).contains(sale.shop);
    assertRanking(page, wanted, sale -> sale.shop + " · " + sale.channel, 20);
    assertThat(total(page)).hasText(shown(sum(wanted)));
    browser.inspect("explore-filter");

    page.goBack();
    assertRanking(page, wanted, Sale::shop, 20);
  }

  private void drill(Chromium browser) {
    Page page = browser.page();
    browser.byKeyboard(browser.link(ODD), "Enter");
    assertRanking(page, sale -> sale.shop.equals(ODD), Sale::channel, 20);
    String key = TYPE + "_sum:Bergen, \"west\"%3A 5%25:web";
    assertThat(browser.link("Lines of " + key))
        .hasAttribute("href", Pattern.compile("/bill\\?key=.*%253A%205%2525:web&range=all"));
    browser.link("Overview of " + key).click();
    assertThat(page.locator(".explore")).hasCount(0);
    assertThat(total(page)).hasText("800");
  }

  @Test
  void anAverageIsOfAllEventsAndPartialStepsAndEstimatesAreMarked() throws Exception {
    try (Chromium browser = new Chromium(ZONE)) {
      String days = "&from=2019-03-09T09:00&to=2019-03-12T23:59&step=1d";
      String shop = "dim.shop=Bergen%2C%20%22west%22:%205%25";
      Page page = open(browser, "avg", shop + days);
      // The average of the channels' averages would be 220.
      assertThat(total(page)).hasText("280");
      assertThat(page.locator(".groups tbody .number")).hasText(new String[] {"400", "40"});
      assertThat(page.locator(".range-used")).hasText("9 Mar 2019, 09:00 until 12 Mar 2019, 23:45");
      chart(page).press("End");
      assertThat(page.locator(".tip"))
          .hasText("Tue 12 Mar 2019web100till40Partial: cut by the range");
      page.keyboard().press("ArrowLeft");
      assertThat(page.locator(".tip")).hasText("Mon 11 Mar 2019web–till–");
      browser.inspect("explore-partial");
      browser.button("Extend to midnight").click();
      chart(page).press("End");
      assertThat(page.locator(".tip")).hasText("Tue 12 Mar 2019web100till40");

      zoomAndChangeTabs(browser);

      page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
      open(browser, "ranks", shop + days);
      browser.field("Percentile").selectOption("99");
      assertThat(total(page)).hasText(Pattern.compile("^≈(69\\d|70\\d)\\b"));
      chart(page).press("Home");
      assertThat(page.locator(".tip")).containsText(Pattern.compile("≈.*Estimated$"));
      browser.inspect("explore-estimate");
    }
  }

  /** From the first of four days, which the range cuts, to the second. */
  private void zoomAndChangeTabs(Chromium browser) {
    Page page = browser.page();
    Locator plot = page.locator(".u-over");
    double day = plot.boundingBox().width / 4;
    plot.dragTo(
        plot,
        new Locator.DragToOptions()
            .setSourcePosition(0.5 * day, 50)
            .setTargetPosition(1.5 * day, 50));
    String zoomed = "9 Mar 2019, 09:00 until 11 Mar 2019, 00:00";
    assertThat(page.locator(".range-used")).hasText(zoomed);
    assertThat(total(page)).hasText("700");

    browser.field("Zone").selectOption("America/Toronto");
    Locator tabs = browser.field("This counter");
    tabs.getByText("Alerts").click();
    assertThat(page.locator(".explore")).hasCount(0);
    tabs.getByText("Overview").press("Enter");
    assertThat(page.locator(".overview .range-used")).hasText(zoomed);
    assertThat(browser.field("Zone")).hasValue("America/Toronto");
  }

  @Test
  void aSingleKeyIsFollowedFromNothingIntoTheFuture() throws Exception {
    try (Chromium browser = new Chromium("UTC")) {
      shortenRests(browser);
      // At noon, 20 hours ahead is tomorrow.
      String zone = NoonZone.now().getId().replace("+", "%2B");
      Page page = open(browser, "plain", "step=1d&zone=" + zone);
      assertThat(page.locator(".explore .state h2")).hasText("Nothing is counted yet");
      browser.inspect("explore-empty");

      Instant now = Instant.now();
      Stack.shared()
          .publish(
              Stream.of(now.minus(Duration.ofDays(3)), now.plus(Duration.ofHours(20)))
                  .map(time -> new Sale(time, "", "", BigDecimal.TEN).json(TYPE + "_plain"))
                  .toList());
      Stack.shared().drain();
      assertThat(total(page)).hasText("20");
      chart(page).press("End");
      assertThat(page.locator(".tip")).containsText("Sum10Partial: in the future");
      assertThat(page.locator(".explore .notice")).containsText("dated in the future");
      browser.inspect("explore-single");
    }
  }

  @Test
  void aMangledLinkALimitAndABrokenAnswerAreExplained() throws Exception {
    try (Chromium browser = new Chromium(ZONE)) {
      shortenRests(browser);
      Page page = open(browser, "sum", "dim.city=Oslo&from=2018-01-01&to=2020-01-01&step=15m");
      assertThat(page.locator(".explore .notice.warning"))
          .containsText("There is no field “city”, so its filter is not applied.");
      assertThat(page.locator(".over-time .notice")).containsText("Too many points");
      assertRanking(page, sale -> true, Sale::shop, 20);
      browser.inspect("explore-refused");
      browser.button("Use the automatic step").click();
      assertThat(page.locator(".chart")).isVisible();

      String broken = "{\"rows\": [{\"value\": 1}\n\"This answer is incomplete.";
      Pattern totals = Pattern.compile("/v1/totals");
      page.route(totals, route -> route.fulfill(new Route.FulfillOptions().setBody(broken)));
      browser.field("Range").selectOption("last-month");
      assertThat(page.locator(".explore .notice.bad")).containsText("The answer broke off");
      assertThat(page.locator(".explore .number:visible")).hasCount(0);
      page.unroute(totals);
      browser.byKeyboard(browser.button("Show all time"), "Enter");
      assertThat(total(page)).hasText(shown(sum(sale -> true)));
    }
  }

  /** The page rests for seconds between requests. */
  private static void shortenRests(Chromium browser) {
    browser
        .page()
        .addInitScript("{const wait = setTimeout; setTimeout = (f, ms) => wait(f, ms / 5)}");
  }

  private static void assertRanking(
      Page page, Predicate<Sale> wanted, Function<Sale, String> group, int top) {
    List<Map.Entry<String, BigDecimal>> ranked =
        sums(wanted, group)
            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
            .limit(top)
            .toList();
    assertThat(page.locator(".groups tbody .group > div > a"))
        .hasText(ranked.stream().map(Map.Entry::getKey).toArray(String[]::new));
    assertThat(page.locator(".groups tbody .number"))
        .hasText(ranked.stream().map(row -> shown(row.getValue())).toArray(String[]::new));
  }

  private static void assertFile(Download file, String header, Function<Sale, String> cells)
      throws IOException {
    List<String> lines = Files.readAllLines(file.path());
    assertThat(lines.get(0)).isEqualTo(header);
    assertThat(lines.subList(1, lines.size()))
        .containsExactlyInAnyOrderElementsOf(
            sums(sale -> true, cells).map(row -> row.getKey() + "," + row.getValue()).toList());
  }

  private static Stream<Map.Entry<String, BigDecimal>> sums(
      Predicate<Sale> wanted, Function<Sale, String> group) {
    return SALES.stream().filter(wanted).collect(groupingBy(group)).entrySet().stream()
        .map(row -> Map.entry(row.getKey(), sum(row.getValue()::contains)));
  }

  private static BigDecimal sum(Predicate<Sale> wanted) {
    return SALES.stream().filter(wanted).map(Sale::amount).reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private static String shown(BigDecimal value) {
    return new DecimalFormat("#,##0.##", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(value);
  }

  private static String cell(String text) {
    return text.contains(",") ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  private static Locator chart(Page page) {
    return page.locator(".chart:visible");
  }

  private static Locator total(Page page) {
    return page.locator(".figure .value:visible").first();
  }

  private static Page open(Chromium browser, String counter, String view) throws IOException {
    return browser.open(
        Stack.shared(), "/counters/%s_%s/explore?%s".formatted(TYPE, counter, view));
  }

  private static String definition(
      String name, String type, String fields, String aggregation, boolean itemized) {
    return """
        {"name": "%1$s", "template": "%1$s%2$s", "eventType": "%3$s", "aggregation": "%4$s",
         "valueField": "amount", "itemized": %5$s}"""
        .formatted(TYPE + "_" + name, fields, type, aggregation, itemized);
  }
}
