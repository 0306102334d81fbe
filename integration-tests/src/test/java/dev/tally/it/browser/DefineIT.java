package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.tally.it.browser.Chromium.MARKUP;
import static dev.tally.it.browser.FormSteps.addCondition;
import static dev.tally.it.browser.FormSteps.chip;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Defining a counter in the form, whose preview and totals are held against the raw events. */
class DefineIT {
  private static final String TYPE = Servers.uniqueName("order");

  /** An order of one item, and of a free sample that has no quantity. */
  private record Order(String shop, int parcels, String distance, String sku, int n, String price) {
    String json() {
      return """
          {"type": "%s", "shop": "%s", "parcels": %s, "distance": "%s",
           "items": [{"sku": "%s", "n": %s, "price": %s}, {"sku": "sample", "price": 0.01}]}"""
          .formatted(TYPE, shop, parcels, distance, sku, n, price);
    }
  }

  private static final List<Order> ORDERS =
      List.of(
          new Order("Oslo", 1, "3", MARKUP, 3, "9007199254740993"),
          new Order("Oslo", 2, "4.5", "tea", 2, "1.25"),
          new Order("Oslo", 9, "2 miles", MARKUP, 1, "0.5"),
          new Order("Bergen", 4, "10", "tea", 7, "3"));

  private static Stack stack;

  @BeforeAll
  static void publish() throws Exception {
    stack = Stack.shared();
    stack.publish(ORDERS.stream().map(Order::json).toList());
    String draft = "{\"template\": \"draft\", \"eventType\": \"" + TYPE + "\"}";
    Stack.await("the sample to hold the orders")
        .until(
            () -> stack.http("POST", "/v1/preview", draft).ok().get("matched").asInt(),
            matched -> matched == ORDERS.size());
  }

  @Test
  void everyFieldHasAControlAndShowsItsEffect() throws Exception {
    String name = TYPE + "_sum_by_sku";
    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.open(stack, "/new");
      assertThat(browser.field("Preview")).containsText("Pick an event type");
      browser.inspect("define-empty");
      fillInSales(browser);

      // A reload keeps all, and Enter in a field saves nothing.
      page.reload();
      browser.field("Name").press("Enter");
      assertThat(browser.field("Name")).hasValue(name);
      assertThat(browser.field("Preview").locator(".row"))
          .hasText(
              Stream.of(MARKUP, "tea", "sample")
                  .map(sku -> sku + String.format(Locale.ROOT, "%,.2f", salesInOslo(sku)))
                  .map(row -> row.replaceAll("0$", ""))
                  .toArray(String[]::new));
      assertThat(page.locator(".effects > div"))
          .containsText(
              new String[] {
                "items6 of 8 elements counted",
                "shop is OsloHolds for 6 of 8",
                "n is taken as 1In 4 of 8",
                "Lines6 kept. No id in 3 of 3 events",
                "Late events",
                "By the minute",
                "Kept for 30 days"
              });
      assertThat(page.locator(".addition:has-text('tea')")).hasText("tea2 * 1.25 = 2.5");
      assertThat(browser.field("Preview")).containsText("Watches 3 of the 3 keys");
      assertThat(browser.field("Preview")).containsText("A sample, and not the counter's totals");
      assertThat(stack.get("/v1/counters/" + name).status()).isEqualTo(404);
      browser.inspect("define-full");

      browser.byKeyboard(browser.button("Create counter"), "Enter");
      assertThat(page.locator("h1")).hasText(name);
      duplicate(browser, name);
      browser.open(stack, "/new");
      assertThat(browser.field("Event type")).isEmpty();
    }

    JsonNode created = stack.awaitStatus(name, "active");
    for (String sku : List.of("tea", "sample")) {
      assertThat(stack.count(name + ":item:" + sku)).isEqualByComparingTo(salesInOslo(sku));
    }
    JsonNode copy = stack.get("/v1/counters/" + name + "_copy").ok();
    Map.of(
            "valueExpression", "\"n * price\"",
            "each", "\"items\"",
            "defaults", "{\"n\":1}",
            "itemized", "true",
            "late", "\"carry\"",
            "resolution", "\"1m\"",
            "retentionDays", "30",
            "alerts/0/atLeast", "[9007199254740993]")
        .forEach(
            (field, value) ->
                assertThat(List.of(created, copy))
                    .as(field)
                    .allSatisfy(counter -> assertThat(counter.at("/" + field)).hasToString(value)));
    assertThat(copy.get("alerts")).isEqualTo(created.get("alerts"));
  }

  private static void fillInSales(Chromium browser) {
    Page page = browser.page();
    browser.field("Event type").fill(TYPE);
    addCondition(browser, "shop", "eq", "Oslo");
    browser.byKeyboard(page.getByText("Arrays and missing fields"), "Enter");
    browser.byKeyboard(chip(page, "each", "items"), "Space");
    browser.byKeyboard(browser.button("Add a default"), "Enter");
    page.keyboard().type("n");
    browser.field("Value that stands in").fill("1");
    browser.field("Aggregation").selectOption("sum");
    browser.field("Value from").selectOption("formula");
    browser.field("Formula").fill("n * ");
    assertThat(browser.field("Formula")).hasAttribute("aria-invalid", "true");
    chip(page, "valueExpression", "price").click();
    assertThat(page.locator("#valueExpression-error")).isEmpty();
    chip(page, "template", "sku").click();
    browser.field("Key template").fill(TYPE + "_sum_by_sku:item:{sku}");

    page.getByText("Billing", new Page.GetByTextOptions().setExact(true)).click();
    browser.field("Keep a line for each event").check();
    page.locator("#late").selectOption("carry");
    page.getByText("Resolution, retention and caching").click();
    browser.field("Resolution").selectOption("1m");
    browser.field("Days to keep").fill("30");
    page.locator("summary:text-is('Alert rules')").click();
    browser.button("Add a rule").click();
    browser.field("Rule name").fill("rush");
    browser.field("Threshold").fill("9007199254740993");
  }

  private static void duplicate(Chromium browser, String name) {
    Page page = browser.open(stack, "/counters/" + name + "/edit");
    for (String fixed : List.of("Formula", "Count each element of", "Resolution", "Key template")) {
      assertThat(browser.field(fixed)).isDisabled();
    }
    browser.link("make a duplicate").click();
    assertThat(browser.field("Key template")).hasValue(name + "_copy:item:{sku}");
    browser.field("Aggregation").selectOption("max");
    assertThat(page.locator("#itemized")).isHidden();
    assertThat(page.locator("#late")).isHidden();
    page.reload();
    browser.button("Start afresh").click();
    assertThat(browser.field("Aggregation")).hasValue("sum");
    browser.button("Create counter").click();
    assertThat(page.locator("h1")).hasText(name + "_copy");
  }

  @Test
  void mistakesAreWarnedOfAndMended() {
    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.open(stack, "/new?type=" + TYPE.replace("order", "Order"));
      Locator warnings = browser.field("Preview").locator(".notice.warning");
      browser.button("Use " + TYPE).click();
      browser.field("Aggregation").selectOption("sum");
      browser.button("Create counter").click();
      assertThat(browser.field("Value field")).isFocused();
      assertThat(page.locator("#valueField-error")).hasText("Pick the field to measure.");
      chip(page, "valueField", "distance").click();
      assertThat(page.locator("#valueField-error")).isEmpty();
      assertThat(warnings).containsText("in 1 of the sampled events, such as \"2 miles\"");

      addCondition(browser, "shpo", "ne", "bergen");
      assertThat(warnings.first()).containsText("\"shpo\", which is named in the filter");
      warnings.first().getByText("See an event").click();
      browser.inspect("define-warnings");
      browser.button("Use shop").click();
      browser.button("Use Bergen").click();
      assertThat(browser.field("Value")).hasValue("Bergen");
      assertThat(browser.field("Preview").locator(".row .number")).hasText("7.5");
      browser.button("Remove the condition").click();

      browser.field("Aggregation").selectOption("percentile");
      chip(page, "valueField", "parcels").click();
      chip(page, "template", "shop").click();
      assertThat(page.locator(".percentiles tbody tr"))
          .hasText(new String[] {"Bergen≈4≈4≈4", "Oslo≈2≈9≈9"});
      assertThat(warnings).hasCount(0);
      browser.inspect("define-percentile");
      tryEveryOperator(browser);

      browser.link("Cancel").click();
      page.goBack();
      assertThat(browser.field("Aggregation")).hasValue("count");
    }
  }

  private static void tryEveryOperator(Chromium browser) {
    record Tried(String field, String op, String value, Predicate<Order> holds) {}
    List<Tried> conditions =
        List.of(
            new Tried("parcels", "in", "1, 9", o -> o.parcels == 1 || o.parcels == 9),
            new Tried("parcels", "notIn", "1, 2, 9", o -> !List.of(1, 2, 9).contains(o.parcels)),
            new Tried("parcels", "lt", "2", o -> o.parcels < 2),
            new Tried("parcels", "lte", "2", o -> o.parcels <= 2),
            new Tried("parcels", "gt", "2", o -> o.parcels > 2),
            new Tried("parcels", "gte", "2", o -> o.parcels >= 2),
            new Tried("shop", "prefix", "Os", o -> o.shop.startsWith("Os")),
            new Tried("shop", "contains", "erg", o -> o.shop.contains("erg")),
            new Tried("shop", "exists", "", o -> true),
            new Tried("shop", "missing", "", o -> false));
    conditions.forEach(tried -> addCondition(browser, tried.field, tried.op, tried.value));
    assertThat(browser.page().locator(".effects dd"))
        .hasText(
            conditions.stream()
                .map(tried -> ORDERS.stream().filter(tried.holds).count())
                .map(count -> "Holds for " + count + " of 4 events")
                .toArray(String[]::new));
    assertThat(browser.field("Preview")).containsText("The filter turns away all");
  }

  @Test
  void aFilesEventsArePreviewedBeforeTheyAreSent() throws Exception {
    String type = Servers.uniqueName("unsent");
    List<String> events = ORDERS.stream().map(order -> order.json().replace(TYPE, type)).toList();
    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.open(stack, "/status");
      page.evaluate(
          "async file => (await import('./portal/define/file-sample.js')).defineFromFile(file)",
          Map.of("fileName", MARKUP, "eventType", type, "events", events));
      chip(page, "template", "shop").click();
      page.reload();
      assertThat(browser.field("Event type")).isDisabled();
      assertThat(browser.field("Preview").locator(".row"))
          .hasText(new String[] {"Oslo3", "Bergen1"});
      assertThat(browser.field("Preview")).containsText("4 events from " + MARKUP);
      browser.inspect("define-file");
      browser.button("Create counter").click();
      assertThat(page).hasURL(Pattern.compile("#/load$"));
    }
    stack.get("/v1/counters/" + type + "_by_shop").ok();
  }

  private static BigDecimal salesInOslo(String sku) {
    return ORDERS.stream()
        .filter(order -> order.shop.equals("Oslo"))
        .filter(order -> sku.equals("sample") || order.sku.equals(sku))
        .map(
            order ->
                sku.equals("sample")
                    ? new BigDecimal("0.01")
                    : new BigDecimal(order.price).multiply(BigDecimal.valueOf(order.n)))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }
}
