package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A percentile counter whose expression, array and defaults the form has no controls for. */
@Tag(Stack.TAG)
class ComputedCounterIT {
  private final String name = Servers.uniqueName("order");
  private final String measure =
      "Estimated median of n * price in the elements of items in " + name + " events";

  @Test
  void itIsChartedAsAMedianAndKeepsItsFieldsThroughAnEditAndACopy(@TempDir Path folder)
      throws Exception {
    Stack stack = Stack.shared();
    JsonNode original =
        stack.define(
            """
            {"name": "%1$s", "template": "%1$s:{sku}", "eventType": "%1$s", "aggregation": "percentile",
             "valueExpression": "n * price", "each": "items",
             "defaults": {"n": 1, "sku": "none", "typo": 9007199254740993}}"""
                .formatted(name));
    Path order =
        Files.writeString(
            folder.resolve("order.json"),
            "{\"Items\": [{\"Price\": \"$1\"}, {\"N\": 2, \"price\": 3}, {\"price\": 90}]}");
    assertThat(stack.cli("send", order.toString(), "--type", name, "--wait").out())
        .contains("0 were rejected.");

    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.page();
      page.navigate(stack.endpoints().required("http").asText());
      browser.field("Search counters").fill(name);
      assertThat(page.locator(".counter:visible")).containsText(measure);
      assertThat(page.locator(".counter:visible .reading .number")).hasText("6");
      browser.link(name).click();
      assertThat(page.locator(".figure").first()).containsText("Estimated median6");
      assertThat(page.locator("canvas")).isVisible();
      assertThat(page.locator(".facts")).containsText("n is 1, and sku is \"none\"");
      assertThat(page.locator("main .notice.warning").first()).containsText("typo");

      browser.link("Edit").click();
      assertThat(page.locator("#carried")).containsText("The value is n * price.");
      assertThat(browser.field("Preview").locator(".row")).hasText("none≈6");
      browser.field("Description").fill("Edited");
      browser.button("Save changes").click();
      assertThat(page.locator(".page-head")).containsText("Edited");

      browser.link("Duplicate").click();
      browser.field("Name").fill(name + "_copy");
      browser.field("Key template").fill(name + "_copy:{sku}");
      browser.button("Create counter").click();
      assertThat(page.locator("h1")).hasText(name + "_copy");
    }
    for (String counter : List.of(name, name + "_copy")) {
      JsonNode now = stack.get("/v1/counters/" + counter).ok();
      for (String field : List.of("aggregation", "valueExpression", "each", "defaults")) {
        assertThat(now.get(field)).as("%s of %s", field, counter).isEqualTo(original.get(field));
      }
    }
  }
}
