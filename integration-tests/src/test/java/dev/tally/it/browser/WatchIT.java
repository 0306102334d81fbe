package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.tally.it.browser.Chromium.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** An analyst writes alert rules, and sees them fire. */
class WatchIT {
  private static final List<String> AMOUNTS = List.of("9007199254740993", "0.25");
  private static final Route.FulfillOptions UNKNOWN_COUNTER =
      new Route.FulfillOptions()
          .setStatus(404)
          .setContentType("application/problem+json")
          .setBody("{\"code\": \"unknown_counter\"}");

  private final String name = Servers.uniqueName("calls");
  private final String path = "/v1/counters/" + name;

  @Test
  void aRuleMadeByKeyboardFiresOnAnOpenPage() throws Exception {
    Stack stack = Stack.shared();
    define(stack, "[]");
    String total =
        String.format(
            Locale.ROOT,
            "%,.2f",
            AMOUNTS.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add));

    try (Chromium browser = new Chromium("Asia/Kolkata")) {
      Page page = browser.page();
      // As while the counter is not in force yet.
      page.route("**/v1/alerts?*", route -> route.fulfill(UNKNOWN_COUNTER));
      browser.open(stack, "/counters/" + name + "/alerts");
      assertThat(page.locator(".feed")).containsText("Nothing is watched");
      page.unrouteAll();
      browser.inspect("rules-none");
      writeARule(browser, stack);

      browser.open(stack, "/alerts?counter=" + name);
      assertThat(page.locator(".watched")).containsText(name);
      assertThat(page.locator(".feed .state")).containsText("No alerts");
      browser.inspect("alerts-none");
      stack.publish(
          List.of(
              call("a", "free", MARKUP, AMOUNTS.get(0)),
              call("b", "free", MARKUP, AMOUNTS.get(1)),
              call("c", "pro", "unwatched", "5000"),
              call("d", "free", "under", "999.99")));
      Locator rows = page.locator(".alerts li");
      assertThat(rows).hasCount(2);
      assertThat(page.locator(".spoken")).containsText("new alert");

      page.route("**/v1/alerts?*", Route::abort);
      stack.publish(List.of(call("e", "free", "a:b", "1000")));
      Polls.hasten(page);
      assertThat(page.locator(".feed .titled .badge")).hasText("Not updating");
      page.unrouteAll();
      stack.drain();
      Polls.hasten(page);
      assertThat(rows).hasCount(3);
      Locator largest = rows.filter(new Locator.FilterOptions().setHasText("Threshold " + total));
      assertThat(largest.locator(".value")).hasText(total);
      assertThat(largest.locator(".key-parts")).containsText("account " + MARKUP);
      browser.inspect("alerts");

      browser.field("Search the alerts").fill("a:b");
      page.reload();
      assertThat(rows.locator(".value")).hasText(new String[] {"1,000"});
      browser.field("Search the alerts").fill("");

      browser.byKeyboard(largest.getByText("Chart"), "Enter");
      assertThat(page.locator(".figure .value").first()).hasText(total);
      assertThat(browser.field("Range")).hasValue("custom");
      page.goBack();
      largest.getByText("Lines").click();
      assertThat(page.locator(".bill-summary:visible .figure .value")).hasText(total);

      browser.open(stack, "/counters/" + name + "/alerts");
      assertThat(page.locator(".past li"))
          .hasText(new String[] {"free · " + MARKUP + total, "free · a:b1,000"});
      assertThat(rows).hasCount(3);
      browser.inspect("rules");

      reuseTheName(browser, stack);
    }
  }

  private void writeARule(Chromium browser, Stack stack) throws Exception {
    Page page = browser.page();
    browser.byKeyboard(browser.button("Add a rule"), "Enter");
    browser.byKeyboard(browser.button("Save rules"), "Enter");
    assertThat(browser.field("Rule name")).isFocused();
    assertThat(page.locator(".error:visible")).hasCount(2);
    page.keyboard().type(MARKUP);
    type(browser, "Threshold", "1,5");
    page.keyboard().press("Tab");
    assertThat(page.locator(".error:visible")).containsText(new String[] {"Write one number"});
    browser.inspect("rules-wrong");
    type(browser, "Threshold", "1,000");
    assertThat(page.locator(".error:visible")).hasCount(0);
    browser.byKeyboard(browser.button("Add a threshold"), "Enter");
    page.keyboard().type("9007199254740993.25");
    type(browser, "Window", "50");
    browser.byKeyboard(browser.field("Window unit"), "m");
    type(browser, "Only keys where plan is", "free");
    page.keyboard().press("Enter");

    page.reload();
    assertThat(page.locator(".sentence"))
        .containsText(
            "sum is at least 1,000 or 9,007,199,254,740,993.25 within 50 minutes, where plan is \"free\"");
    assertThat(page.locator(".rules-panel .notice")).containsText("15 minutes further back");
    assertThat(rules(stack)).isEmpty();
    browser.inspect("rules-edit");

    browser.byKeyboard(browser.button("Save rules"), "Enter");
    assertThat(browser.button("Edit rules")).isFocused();
    assertThat(rules(stack))
        .hasToString(
            """
            [{"name":"%s","window":"50m","atLeast":[1000,9007199254740993.25],"where":{"plan":"free"}}]"""
                .formatted(MARKUP));
    stack.awaitStatus(name, "active");
  }

  private void reuseTheName(Chromium browser, Stack stack) throws Exception {
    stack.http("DELETE", path, "").ok();
    define(stack, "[{\"name\": \"other\", \"atLeast\": [1]}]");
    Page page = browser.open(stack, "/alerts?q=" + name);
    assertThat(page.locator(".alerts .badge")).hasCount(3);
    assertThat(page.locator(".alerts a")).hasCount(0);
    browser.inspect("alerts-deleted");

    stack.http("PATCH", path, "{\"paused\": true}").ok();
    browser.field("Counter").selectOption(name);
    Polls.hasten(page);
    assertThat(page.locator(".feed .notice")).containsText(name + " is paused");
    assertThat(page.locator(".feed .state")).containsText("No alerts, but some may be missing");
    browser.inspect("alerts-paused");
    stack.http("DELETE", path, "").ok();
    Polls.hasten(page);
    assertThat(page.locator("main")).containsText("No counter has this name");
  }

  @Test
  void ofTwoTabsTheSecondChoosesWhoseRulesStay() throws Exception {
    Stack stack = Stack.shared();
    String untouched = "{\"name\":\"daily\",\"period\":\"1d\",\"atLeast\":[9007199254740993]}";
    define(stack, "[{\"name\": \"ever\", \"atLeast\": [1]}, %s]".formatted(untouched));

    try (Chromium first = new Chromium("Europe/Oslo");
        Chromium second = new Chromium("Europe/Oslo")) {
      for (Chromium browser : List.of(first, second)) {
        browser.open(stack, "/counters/" + name + "/alerts");
        browser.button("Edit rules").click();
        // It learns of other edits only by saving, as when they come between two polls.
        Polls.hold(browser.page());
      }
      first.field("Threshold").first().fill("2");
      second.field("Rule name").first().fill("renamed");
      assertThat(second.page().locator(".rule").first()).containsText("starts the rule afresh");
      assertThat(second.page().locator(".rule").last()).not().containsText("afresh");

      stack.http("PATCH", path, "{\"description\": \"Theirs\"}").ok();
      first.button("Save rules").click();
      assertThat(first.button("Edit rules")).isVisible();
      second.button("Save rules").click();
      assertThat(second.page().locator(".rules-panel")).containsText("ever: at least 2 in all");
      assertThat(rules(stack)).hasToString("[{\"name\":\"ever\",\"atLeast\":[2]},%s]", untouched);
      second.inspect("rules-conflict");

      first.button("Edit rules").click();
      first.button("Remove rule 2").click();
      second.button("Replace them with mine").click();
      assertThat(second.button("Edit rules")).isVisible();
      first.button("Save rules").click();
      first.button("Keep theirs").click();
      assertThat(first.page().locator(".rules-panel section .rule-name"))
          .hasText(new String[] {"renamed", "daily"});

      first.button("Edit rules").click();
      first.button("Remove rule 1").click();
      first.button("Cancel").click();
      first.inspect("rules-discard");
      first.button("Discard").click();
      assertThat(first.button("Edit rules")).isFocused();
    }

    assertThat(rules(stack)).hasToString("[{\"name\":\"renamed\",\"atLeast\":[1]},%s]", untouched);
    assertThat(stack.get(path).ok().path("description").asText()).isEqualTo("Theirs");
    stack.http("DELETE", path, "").ok();
  }

  private static void type(Chromium browser, String label, String text) {
    browser.byKeyboard(browser.field(label), "Control+a");
    browser.page().keyboard().type(text);
  }

  private void define(Stack stack, String rules) throws Exception {
    stack.define(
        """
        {"name": "%1$s", "template": "%1$s:{plan}:{account}", "eventType": "%1$s",
         "aggregation": "sum", "valueField": "calls", "itemized": true, "alerts": %2$s}"""
            .formatted(name, rules));
  }

  private JsonNode rules(Stack stack) throws Exception {
    return stack.get(path).ok().path("alerts");
  }

  private String call(String id, String plan, String account, String calls) {
    return """
        {"type": "%1$s", "id": "%1$s-%2$s", "plan": "%3$s", "account": "%4$s", "calls": %5$s}"""
        .formatted(name, id, plan, account, calls);
  }
}
