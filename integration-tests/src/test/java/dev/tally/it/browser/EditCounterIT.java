package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.tally.it.browser.Chromium.MARKUP;
import static dev.tally.it.browser.FormSteps.addCondition;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Editing a counter that someone else edits too. */
class EditCounterIT {
  @Test
  void twoTabsThatBothSaveAnEditGetAChoice() throws Exception {
    Stack stack = Stack.shared();
    String name = Servers.uniqueName("edited");
    stack.define(
        """
        {"name": "%1$s", "template": "%1$s:{shop}", "eventType": "%1$s", "defaults": {"shop": 9007199254740993},
         "alerts": [{"name": "burst", "window": "1h", "atLeast": [5], "where": {"shop": 7}}]}"""
            .formatted(name));
    String edit = "/counters/" + name + "/edit";
    try (Chromium browser = new Chromium("UTC");
        Chromium other = new Chromium("UTC")) {
      Page page = browser.open(stack, edit);
      browser.field("Description").fill(MARKUP);
      assertThat(page.getByText("applies from now on")).hasCount(0);
      page.getByText("Resolution, retention and caching").click();
      browser.field("Cache, in milliseconds").fill("500");

      other.open(stack, edit);
      other.field("Description").fill("Theirs");
      addCondition(other, "shop", "eq", "Oslo");
      assertThat(other.page().getByText("the filter applies from now on")).isVisible();
      other.inspect("define-edit");
      save(other, "Save changes", name);

      // The draft keeps the tag that it began from.
      page.reload();
      assertThat(page.getByText("was changed after you began")).isVisible();
      browser.button("Save changes").click();
      assertThat(page.locator(".compared dd"))
          .hasText(
              new String[] {
                "None", "shop is Oslo", "Not changed",
                "None", "Theirs", MARKUP,
                "None", "Not changed", "500 ms"
              });
      browser.inspect("define-conflict");

      other.open(stack, edit);
      other.field("Description").fill("Too late");
      String sent =
          page.waitForRequest(
                  request -> request.method().equals("PATCH"),
                  () -> save(browser, "Apply mine on top", name))
              .postData();
      assertThat(sent).isEqualTo("{\"description\":\"" + MARKUP + "\",\"cacheMillis\":500}");

      other.button("Save changes").click();
      save(other, "Keep theirs", name);
      other.open(stack, edit);
      assertThat(other.field("Description")).hasValue(MARKUP);
      JsonNode now = stack.get("/v1/counters/" + name).ok();
      assertThat(List.of("/filter/0/value", "/cacheMillis", "/defaults/shop", "/alerts/0/name"))
          .map(field -> now.at(field).asText())
          .containsExactly("Oslo", "500", "9007199254740993", "burst");

      stack.http("DELETE", "/v1/counters/" + name, "").ok();
      other.button("Save changes").click();
      assertThat(other.page().locator(".define .notice.bad")).containsText("was deleted while");
    }
  }

  @Test
  void oddNamesAndValuesOutlastAnEditAndADuplicate() throws Exception {
    Stack stack = Stack.shared();
    String name = Servers.uniqueName("odd");
    stack.define(
        """
        {"name": "%1$s", "template": "%1$s:{shop}", "eventType": " %1$s", "aggregation": "percentile",
         "valueField": "Net ", "backfill": false, "description": " two\\r\\nlines",
         "filter": [{"field": " a", "op": "notIn", "value": ["7", "", " x", "a,\\"b", "c\\nd", 1e37]},
                    {"field": "b", "op": "in", "value": []}, {"field": "c", "op": "prefix", "value": 12}],
         "defaults": {"Net ": 0.0000001, "shop": "true"},
         "alerts": [{"name": " r", "period": "1d", "zone": "US/Eastern", "atLeast": [1e-7, 1e30], "where": {"shop": " x"}, "p": 99.90},
                    {"name": "r", "period": "1w", "atLeast": [-1]}, {"name": "s", "window": "090m", "atLeast": [0]}]}"""
            .formatted(name));
    ObjectNode expected = definition(stack, name);
    try (Chromium browser = new Chromium("Asia/Kolkata")) {
      Page page = browser.open(stack, "/counters/" + name + "/edit");
      Locator list = browser.field("Value").first();
      list.fill(list.inputValue() + ", new");
      browser.field("Threshold").last().fill("2");
      page.reload();
      save(browser, "Save changes", name);
      expected.withArray("/filter/0/value").add("new");
      expected.withArray("/alerts/2/atLeast").removeAll().add(2);
      assertThat(definition(stack, name)).isEqualTo(expected);

      browser.open(stack, "/new?copy=" + name);
      page.getByLabel("Also count the past events").uncheck();
      save(browser, "Create counter", name + "_copy");
      assertThat(definition(stack, name + "_copy")).isEqualTo(expected);
    }
  }

  private static ObjectNode definition(Stack stack, String name) throws Exception {
    return ((ObjectNode) stack.get("/v1/counters/" + name).ok())
        .without(List.of("id", "name", "template", "status", "countingSince", "warnings"));
  }

  private static void save(Chromium browser, String button, String name) {
    browser.button(button).press("Enter");
    assertThat(browser.page().locator("h1")).hasText(name);
  }
}
