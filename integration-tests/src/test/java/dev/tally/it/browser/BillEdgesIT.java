package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.tally.it.browser.BillSteps.MARCH;
import static dev.tally.it.browser.BillSteps.counter;
import static dev.tally.it.browser.BillSteps.export;
import static dev.tally.it.browser.BillSteps.inDialog;
import static dev.tally.it.browser.BillSteps.report;
import static dev.tally.it.browser.BillSteps.rows;
import static dev.tally.it.browser.BillSteps.shown;
import static dev.tally.it.browser.BillSteps.standing;
import static dev.tally.it.browser.BillSteps.total;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Bills that are too large to list, and a closing that meets a slow job, an edit or a copy. */
class BillEdgesIT {
  private final String name = Servers.uniqueName("charges");

  /** The test's own, so that erasing from every counter touches no other test's. */
  private final String tenantField = Servers.uniqueName("tenant");

  @Test
  void aLargeBillIsMarkedSearchedAndPagedAndADirectKeyIsVoided() throws Exception {
    Stack stack = Stack.shared();
    stack.define(
        """
        {"name": "%1$s", "template": "%1$s:{%2$s}:{region}", "aggregation": "sum", "itemized": true,
         "cacheMillis": 60000}"""
            .formatted(name, tenantField));
    List<String> events = new ArrayList<>();
    IntStream.rangeClosed(1, 1001).forEach(i -> events.add(direct("c" + i + ":eu", null, i)));
    IntStream.rangeClosed(1, 1100).forEach(i -> events.add(direct("big:eu", "e-" + i + "x", 2)));
    events.add(direct("big:us", null, 5));
    stack.publish(events);
    stack.drain();

    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.open(stack, "/counters/" + name + "/bill");
      assertThat(total(page)).hasText(shown(BigDecimal.valueOf(1001 * 1002 / 2 + 2 * 1100 + 5)));
      assertThat(page.locator(".bill-table")).containsText("Only the 1,000 largest are listed");
      browser.button("Next page").click();
      assertThat(rows(page).first()).hasText("c952952Erase");
      browser.inspect("bill-large");
      browser.field("Find a customer").fill("c1");
      assertThat(rows(page).first()).hasText("c11Erase");
      assertThat(export(browser, name + "_bill_")).hasSize(1 + 1002);

      browser.field("Find a customer").fill("BIG");
      assertThat(rows(page)).hasCount(1);
      browser.link("big").click();
      assertThat(rows(page)).hasText(new String[] {"eu2,200", "us5"});
      browser.inspect("bill-keys");
      browser.link("us").click();
      assertThat(page.locator(".bill-table")).containsText("No id to correct it by");
      page.goBack();
      browser.link("eu").click();
      assertThat(page.locator(".bill-table")).containsText("1 to 50 of 1,100");

      // All share a second, so the void's own line comes after the first thousand.
      String id = page.locator("td.id").first().innerText();
      browser.button("Void " + id).click();
      inDialog(page, "Void").click();
      assertThat(rows(page).first()).containsText("voided");
      assertThat(report(page)).containsText(id + " was voided");
      assertThat(total(page)).hasText("2,198");
      browser.field("Find an id").fill(id);
      assertThat(page.locator("td.amount")).hasText(new String[] {"2", "-2"});

      browser.link("Erase this customer").click();
      assertThat(page.locator("main")).containsText("2 keys would go");
      stack.publish(List.of(direct("big:asia", null, 1)));
      stack.drain();
      browser.field("Type the value to confirm").fill("big");
      browser.button("Erase for good").click();
      assertThat(page.locator("main")).containsText("Nothing was erased");
      assertThat(page.locator("main")).containsText("3 keys would go");
      assertThat(stack.count(name + ":big:us")).isEqualByComparingTo("5");

      // As for a token that may only read.
      page.route("**/portal/admin", it -> it.fulfill(new Route.FulfillOptions().setStatus(403)));
      page.reload();
      assertThat(page.locator("main")).containsText("Your token may only read");
      browser.open(stack, "/counters/" + name + "/bill?key=" + name + ":big:eu");
      assertThat(rows(page)).hasCount(50);
      assertThat(page.locator(".bill-standing .actions, .bill-lines .acts")).hasCount(0);
    }
  }

  @Test
  void anEditKeepsItClosedAndACopyKeepsItsFieldsAndStartsOpen() throws Exception {
    Stack stack = Stack.shared();
    stack.define(
        """
        {"name": "%1$s", "template": "%1$s", "eventType": "%1$s", "itemized": true, "late": "carry"}"""
            .formatted(name));

    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.open(stack, "/counters/" + name + "/bill?" + MARCH);
      assertThat(page.locator(".bill-table")).containsText("No lines");
      // As when the job is slower than the service's patience.
      page.route(
          "**/close",
          it -> it.fulfill(new Route.FulfillOptions().setResponse(it.fetch()).setStatus(202)));
      browser.button("Close this period").click();
      inDialog(page, "Close the period").click();
      assertThat(report(page)).containsText("It becomes final by itself");
      assertThat(standing(page)).hasText("Final");

      browser.link("Edit").click();
      browser.field("Description").fill("Edited");
      browser.button("Save changes").click();
      assertThat(page.locator(".page-head")).containsText("Edited");

      browser.link("Duplicate").click();
      browser.field("Name").fill(name + "_copy");
      browser.field("Key template").fill(name + "_copy");
      browser.button("Create counter").click();
      assertThat(page.locator("h1")).hasText(name + "_copy");
    }
    assertThat(billingOf(counter(stack, name))).isEqualTo("true carry 1743465600");
    assertThat(billingOf(counter(stack, name + "_copy"))).isEqualTo("true carry null");
  }

  private String direct(String key, String id, int value) {
    return """
        {"key": "%s:%s", "id": %s, "time": "2025-03-05", "value": %s}"""
        .formatted(name, key, id == null ? null : '"' + id + '"', value);
  }

  private static String billingOf(JsonNode counter) {
    return "%s %s %s"
        .formatted(
            counter.get("itemized"), counter.get("late").asText(), counter.get("closedBefore"));
  }
}
