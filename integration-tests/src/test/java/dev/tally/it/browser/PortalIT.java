package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.tally.it.browser.Chromium.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** An analyst's way from events that are already in Kafka to a chart, on the whole stack. */
class PortalIT {
  /** The share of the chart that is painted in a colour. Axes and labels are grey. */
  private static final String COLOURED =
      """
      canvas => {
        const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        let coloured = 0;
        for (let i = 0; i < data.length; i += 4) if (data[i + 1] - data[i] > 60) coloured++;
        return 4 * coloured / data.length;
      }
      """;

  private final String type = Servers.uniqueName("ride");
  private final String name = type + "_sum_fare_by_city";

  @Test
  void anAnalystChartsThePastAndFindsWhatWasRejected() throws Exception {
    Stack stack = Stack.shared();
    // New York's 10 March had 23 hours. The second ride is in its last, and on the 11th in UTC.
    stack.publish(
        List.of(
            ride("2019-03-09T12:00:00Z", MARKUP, "9007199254740993"),
            ride("2019-03-11T03:30:00Z", MARKUP, "0.25"),
            ride("2019-03-11T04:30:00Z", MARKUP, "2"),
            ride("2019-03-11T12:00:00Z", "Oslo", "7")));
    stack.drain();

    try (Chromium browser = new Chromium("America/New_York")) {
      Page page = browser.page();
      page.navigate(stack.endpoints().required("http").asText());
      create(browser);
      readTheChart(browser);

      stack.publish(
          List.of(
              ride("2019-03-11T13:00:00Z", MARKUP, "1"),
              ride("2019-03-11T13:00:00Z", MARKUP, "\"free\"")));
      assertThat(total(page)).hasText("9,007,199,254,740,996.25");
      stack.drain();
      findTheReject(browser);

      browser.link("Status").click();
      assertThat(page.locator(".verdict")).containsText("Running");
      assertThat(page.locator("main")).containsText(Pattern.compile("Rate[\\d,.]+Records"));
      assertThat(browser.link("Flink UI"))
          .hasAttribute("href", stack.endpoints().required("flink").asText());
      browser.inspect("status");

      seeAWarning(stack, browser);
      findAndPause(browser);
    }
  }

  @Test
  void anOpenPageFollowsTheEventsAndTheJob() throws Exception {
    Stack stack = Stack.shared();
    String sum = stack.defineSum();
    String event = "{\"type\": \"" + sum + "\", \"k\": \"a\", \"v\": %s}";
    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.open(stack, "/counters/" + sum);
      Locator mark = browser.field("Chart").locator(".live");
      assertThat(page.locator("main")).containsText("Nothing to chart yet");
      stack.publish(List.of(event.formatted(1)));
      assertThat(total(page)).hasText("1");
      assertThat(mark).hasText("Live");

      stack.signal("flink", "STOP");
      try {
        stack.publish(List.of(event.formatted(20)));
        assertThat(mark).hasText("Not counting");
        assertThat(page.locator(".health")).containsText("recent events may be missing");
        browser.inspect("job-down");
      } finally {
        stack.signal("flink", "CONT");
      }
      assertThat(total(page)).hasText("21");
      assertThat(mark).hasText("Live");

      page.context().setOffline(true);
      assertThat(page.locator("main")).containsText("Tally did not answer");
      assertThat(page.locator(".live:text-is('Live')")).hasCount(0);
      browser.inspect("service-down");
      page.context().setOffline(false);
      assertThat(mark).hasText("Live");
    }
  }

  private void create(Chromium browser) {
    Page page = browser.page();
    browser.link("New counter").first().click();
    browser.field("Event type").fill(type);
    assertThat(suggestion(page, "eventType", type)).hasAttribute("aria-pressed", "true");
    browser.field("Aggregation").selectOption("sum");
    suggestion(page, "valueField", "fare").click();
    suggestion(page, "template", "city").click();
    assertThat(browser.field("Name")).hasValue(name);
    assertThat(browser.field("Preview").locator(".row"))
        .hasText(new String[] {MARKUP + "9,007,199,254,740,995.25", "Oslo7"});

    browser.field("Key template").fill(type + "::{city}");
    assertThat(browser.field("Key template")).hasAttribute("aria-invalid", "true");
    assertThat(page.locator("#template-error")).hasText("Has an empty part.");
    browser.field("Key template").fill(type + ":{city}");

    browser.field("Description").fill(MARKUP);
    browser.field("Also count the past events that Kafka still holds").check();
    browser.button("Create counter").click();
    assertThat(page.locator("h1")).hasText(name);
  }

  private void readTheChart(Chromium browser) throws Exception {
    Page page = browser.page();
    assertThat(page.locator(".titled .badge")).hasText("active");
    assertThat(browser.button("Oslo")).isVisible();
    browser.button(MARKUP).click();
    browser.field("Step").selectOption("1d");
    assertThat(total(page)).hasText("9,007,199,254,740,995.25");

    // The URL alone brings the view back.
    page.reload();
    page.getByText("Values as a table").click();
    assertThat(page.locator("tbody tr"))
        .hasText(
            new String[] {
              "Sat 9 Mar 20199,007,199,254,740,993", "Sun 10 Mar 20190.25", "Mon 11 Mar 20192"
            });
    page.waitForCondition(
        () -> ((Number) page.locator("canvas").evaluate(COLOURED)).doubleValue() > 0.02);
    page.locator(".chart").press("Home");
    page.locator(".chart").press("ArrowRight");
    assertThat(page.locator(".tip")).hasText("Sun 10 Mar 20190.25");
    assertThat(page.locator("main img")).hasCount(0);

    assertThat(Files.readAllLines(page.waitForDownload(browser.button("CSV")::click).path()))
        .containsExactly(
            "time,value",
            "2019-03-09T00:00:00-05:00,9007199254740993",
            "2019-03-10T00:00:00-05:00,0.25",
            "2019-03-11T00:00:00-04:00,2");
  }

  private void findTheReject(Chromium browser) {
    Locator own = browser.field("Rejected by this counter");
    browser.link("Rejected events").click();
    assertThat(own.locator(".titled")).containsText("bad_field");
    own.locator("details.reject summary").click();
    assertThat(own.locator("pre")).isVisible();
    assertThat(own.locator("pre")).hasText(ride("2019-03-11T13:00:00Z", MARKUP, "\"free\""));
  }

  private void seeAWarning(Stack stack, Chromium browser) {
    Page page = browser.page();
    Locator warning = page.locator("main .notice.warning");
    stack.setCleanupPolicy(Stack.EVENTS, "compact");
    try {
      assertThat(warning).containsText("The topic tally.events is compacted");
      assertThat(warning).containsText("compacted_source");
      browser.link("Counters").click();
      page.reload();
      assertThat(page.locator(".health")).containsText("Totals or alerts are at risk: 1 warning.");
      browser.link("See why").click();
      assertThat(warning).isVisible();
    } finally {
      stack.setCleanupPolicy(Stack.EVENTS, "delete");
    }
    assertThat(warning).hasCount(0);
  }

  private void findAndPause(Chromium browser) {
    Page page = browser.page();
    browser.link("Counters").click();
    browser.field("Search counters").fill(type);
    Locator row = page.locator(".counter:visible");
    assertThat(row.locator(".summary")).hasText(MARKUP);
    assertThat(row.locator(".sparkline")).isVisible();
    browser.link(name).click();

    browser.button("Pause").click();
    page.locator("dialog .primary").click();
    assertThat(page.locator(".titled .badge")).hasText("paused");
    browser.button("Resume").click();
    assertThat(page.locator("main")).containsText("The totals lack the events of that time.");
  }

  private static Locator suggestion(Page page, String field, String text) {
    return page.locator(".field:has(#%s) .chip:has-text('%s')".formatted(field, text));
  }

  private static Locator total(Page page) {
    return page.locator(".figure .value").first();
  }

  private String ride(String time, String city, String fare) {
    return "{\"type\": \"%s\", \"time\": \"%s\", \"city\": \"%s\", \"fare\": %s}"
        .formatted(type, time, city, fare);
  }
}
