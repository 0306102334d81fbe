package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Page;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** An itemized counter with a closed period, which the portal shows and must not disturb. */
@Tag(Stack.TAG)
class ClosedCounterIT {
  private final String name = Servers.uniqueName("bill");

  @Test
  void anEditKeepsItClosedAndACopyKeepsItsFieldsAndStartsOpen() throws Exception {
    Stack stack = Stack.shared();
    stack.define(
        """
        {"name": "%1$s", "template": "%1$s", "eventType": "%1$s", "itemized": true, "late": "carry"}"""
            .formatted(name));
    assertThat(stack.cli("counter", "close", name, "--before", "2025-04-01").status()).isZero();
    assertThat(stack.cli("void", "--type", name, "typo").out()).contains("as unknown_event");

    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.page();
      page.navigate(stack.endpoints().required("http").asText() + "/#/counters/" + name);
      assertThat(page.locator(".facts")).containsText("Closed before");
      browser.link("Edit").click();
      assertThat(page.locator("#carried")).containsText("a line for each event");
      browser.field("Description").fill("Edited");
      browser.button("Save changes").click();
      assertThat(page.locator(".page-head")).containsText("Edited");
      assertThat(page.locator(".changes")).containsText("Closed the time before");

      browser.link("Rejected events").click();
      assertThat(page.locator("main h2")).hasText("Nothing to void");
      page.goBack();

      browser.link("Duplicate").click();
      browser.field("Name").fill(name + "_copy");
      browser.field("Key template").fill(name + "_copy");
      browser.button("Create counter").click();
      assertThat(page.locator("h1")).hasText(name + "_copy");
    }
    assertThat(billingOf(stack, name)).isEqualTo("true carry 1743465600");
    assertThat(billingOf(stack, name + "_copy")).isEqualTo("true carry null");
  }

  private static String billingOf(Stack stack, String counter) throws Exception {
    JsonNode now = stack.get("/v1/counters/" + counter).ok();
    return now.get("itemized") + " " + now.get("late").asText() + " " + now.get("closedBefore");
  }
}
