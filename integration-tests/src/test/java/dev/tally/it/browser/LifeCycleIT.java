package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.tally.it.browser.Chromium.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A counter that is corrected, counted again, deleted and brought back. */
class LifeCycleIT {
  private final String name = Servers.uniqueName("trips");
  private final String path = "/v1/counters/" + name;

  @Test
  void aCounterIsCorrectedCountedAgainDeletedAndBroughtBack() throws Exception {
    Stack stack = Stack.shared();
    define(stack, MARKUP);
    publish(stack, trip(MARKUP, 1), trip("paid", 20));
    stack.http("PATCH", path, "{%s}".formatted(filter("paid"))).ok();
    publish(stack, trip(MARKUP, 300), trip("paid", 4000));

    try (Chromium browser = new Chromium("UTC")) {
      browser.open(stack, "/counters/" + name);
      countAgain(browser);
      deleteAndUndo(browser, stack);
      purgeTheFirst(browser);
      assertThat(stack.count(name + ":Oslo")).isEqualByComparingTo("54020");

      // An open page follows its name to a new counter, which has only its own past.
      Page page = browser.open(stack, "/counters/" + name);
      assertThat(page.locator(".changes li")).hasCount(3);
      stack.http("DELETE", path, "");
      define(stack, "free");
      assertThat(page.locator(".facts")).containsText("free");
      assertThat(page.locator(".changes li")).hasCount(1);
    }
  }

  private void countAgain(Chromium browser) {
    Page page = browser.page();
    assertThat(total(page)).hasText("4,001");
    Locator told = page.locator(".notice:has-text('Its filter applies from')");
    assertThat(told).containsText("Earlier filter: kind is " + MARKUP);
    browser.inspect("filter-changed");

    browser.button("Count again from the start").dblclick();
    Locator question = page.locator("dialog");
    assertThat(question).containsText("The present totals stay under Deleted");
    browser.inspect("recount-question");

    // While the request is under way, nothing sends it again or passes for a cancel.
    List<Route> held = new ArrayList<>();
    page.route("**/recount", held::add);
    browser.byKeyboard(question.locator(".primary"), "Enter");
    List.of("Enter", "Escape", "Escape").forEach(page.keyboard()::press);
    assertThat(question.locator(".primary")).isFocused();
    assertThat(browser.button("Cancel")).isDisabled();
    page.waitForCondition(() -> !held.isEmpty());
    assertThat(held).hasSize(1);
    held.get(0).resume();

    assertThat(total(page)).hasText("4,020");
    assertThat(page.locator(".changes li")).hasCount(1);
    assertThat(told).hasCount(0);
    assertThat(question).hasCount(0);
  }

  private void deleteAndUndo(Chromium browser, Stack stack) throws Exception {
    Page page = browser.page();
    browser.byKeyboard(browser.button("Delete"), "Enter");
    page.locator("dialog input").uncheck();
    assertThat(page.locator("dialog")).containsText("It cannot be undone.");
    browser.inspect("delete-question");
    page.locator("dialog input").check();
    browser.byKeyboard(page.locator("dialog .primary"), "Enter");
    assertThat(browser.button("Undo")).isVisible();
    browser.inspect("deleted");
    publish(stack, trip("paid", 50_000));
    browser.byKeyboard(browser.button("Undo"), "Enter");
    assertThat(total(page)).hasText("54,020");
    assertThat(page.locator(".changes li > div"))
        .hasText(new String[] {"Restored", "Deleted", "Created"});
  }

  private void purgeTheFirst(Chromium browser) {
    Page page = browser.page();
    browser.link("Counters").click();
    kept(browser).getByText("Restore").click();
    assertThat(browser.field("Deleted counters")).containsText("Delete that one first");
    browser.inspect("deleted-counters");
    kept(browser).getByText("Purge").click();
    assertThat(page.locator("dialog")).containsText("every key like " + name + ":{city}");
    page.locator("dialog .primary").click();
    assertThat(kept(browser)).hasCount(0);
  }

  @Test
  void countingAgainUndoesNoClosingNoErasureAndNoEdit() throws Exception {
    Stack stack = Stack.shared();
    define(stack, "paid");
    String recount = "/portal/counters/" + name + "/recount";
    assertThat(stack.get(recount).ok().get("obstacle").isNull()).isTrue();
    assertThat(stack.http("POST", recount, "").status()).isEqualTo(412);

    stack.http("POST", path + "/close", "{\"before\": \"2025-01-01\"}").ok();
    assertThat(stack.get(recount).ok().path("obstacle").asText()).contains("closed period");

    // This one comes first, since a copy is no way round it.
    String erasure = "{\"counter\": \"%s\", \"dimensions\": {\"city\": \"Oslo\"}}";
    stack.http("POST", "/v1/erasures", erasure.formatted(name)).ok();
    Stack.await("the erasure to stand in the way")
        .until(() -> stack.get(recount).ok().path("erased").asBoolean());
    assertThat(stack.get(recount).ok().path("obstacle").asText()).contains("erased");
  }

  private void define(Stack stack, String kind) throws Exception {
    stack.define(
        """
        {"name": "%1$s", "template": "%1$s:{city}", "eventType": "%1$s", "aggregation": "sum",
         "valueField": "fare", %2$s}"""
            .formatted(name, filter(kind)));
  }

  private static String filter(String kind) {
    return "\"filter\": [{\"field\": \"kind\", \"op\": \"eq\", \"value\": \"%s\"}]".formatted(kind);
  }

  private String trip(String kind, int fare) {
    return "{\"type\": \"%s\", \"city\": \"Oslo\", \"kind\": \"%s\", \"fare\": %s}"
        .formatted(name, kind, fare);
  }

  private static void publish(Stack stack, String... events) throws Exception {
    stack.publish(List.of(events));
    stack.drain();
  }

  private Locator kept(Chromium browser) {
    return browser.field("Deleted counters").locator("li:has-text('" + name + "')");
  }

  private static Locator total(Page page) {
    return page.locator(".figure .value").first();
  }
}
