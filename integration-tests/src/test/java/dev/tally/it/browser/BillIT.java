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
import static dev.tally.it.browser.Chromium.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** The month of docs/billing.md, done in the portal alone. */
class BillIT {
  private static final BigDecimal PRICE = new BigDecimal("0.08");
  private static final String GLOBEX = MARKUP + ":100%";

  private record Traffic(String id, String time, String tenant, String gb) {
    boolean isInMarch() {
      return OffsetDateTime.parse(time).getMonthValue() == 3;
    }
  }

  private final String name = Servers.uniqueName("charges");

  /** The test's own, so that erasing from every counter touches no other test's. */
  private final String tenantField = Servers.uniqueName("tenant");

  /** What should count now. */
  private final List<Traffic> counted = new ArrayList<>();

  @Test
  void aMonthIsSettledClosedExportedReopenedAndErased() throws Exception {
    Stack stack = Stack.shared();
    stack.define(
        """
        {"name": "%1$s", "template": "%1$s:{%2$s}", "eventType": "%1$s", "aggregation": "sum",
         "valueExpression": "gb * 0.08", "itemized": true}"""
            .formatted(name, tenantField));
    stack.define(
        """
        {"name": "%1$s_peak", "template": "%1$s_peak:{%2$s}", "eventType": "%1$s",
         "aggregation": "max", "valueField": "gb"}"""
            .formatted(name, tenantField));

    try (Chromium browser = new Chromium("Europe/Oslo")) {
      Page page = browser.open(stack, "/counters/" + name + "/bill");
      assertThat(page.locator(".bill-table")).containsText("Nothing to bill");
      browser.inspect("bill-empty");

      counted.addAll(
          List.of(
              new Traffic("t-1", "2025-03-03T09:12:00+01:00", "acme", "120"),
              new Traffic("t-2", "2025-03-14T10:00:00+01:00", "acme", "4000"),
              new Traffic("t-3", "2025-03-14T10:05:00+01:00", "acme", "75"),
              new Traffic("t-4", "2025-03-20T16:40:00+01:00", GLOBEX, "900719925474099301"),
              new Traffic("t-5", "2025-03-31T23:50:00+02:00", GLOBEX, "41"),
              new Traffic("t-6", "2025-04-01T00:10:00+02:00", "acme", "10")));
      publish(stack, counted);
      publish(stack, counted.subList(3, 4));
      page.reload();
      assertThat(page.locator(".bill-summary h2")).hasText("Apr 2025");
      browser.byKeyboard(browser.button("Previous month"), "Enter");
      assertTheBillOfMarch(page);
      assertThat(standing(page)).hasText("Open");
      browser.inspect("bill-open");

      stack.define(
          """
          {"name": "%1$s_new", "template": "%1$s_new", "eventType": "%1$s", "itemized": true}"""
              .formatted(name));
      settleTheDispute(browser);
      closeAndExport(browser, stack);
      billALateEvent(browser, stack);
      erase(browser, stack);
    }
  }

  private void settleTheDispute(Chromium browser) {
    Page page = browser.page();
    browser.byKeyboard(browser.link("acme"), "Enter");
    browser.byKeyboard(browser.button("Void t-3"), "Enter");
    assertThat(page.locator("dialog")).containsText("adds 6 to " + name + ":acme");
    assertThat(page.locator("dialog")).containsText(name + "_peak keeps no lines");
    browser.inspect("bill-void");
    browser.byKeyboard(inDialog(page, "Void"), "Enter");
    assertThat(report(page)).containsText("t-3 was voided: 6 taken back");
    assertThat(report(page)).containsText("Nothing changed in " + name + "_new: it does not know");
    counted.removeIf(event -> event.id().equals("t-3"));

    browser.button("Amend t-2").click();
    browser.field("gb").fill("lots");
    inDialog(page, "Amend").click();
    assertThat(page.locator("dialog")).containsText("cannot use these values");
    browser.inspect("bill-amend");
    browser.field("gb").fill("400");
    inDialog(page, "Amend").click();
    assertThat(report(page)).containsText("t-2 was amended: 320 taken back from this key, and 32");
    counted.set(1, new Traffic("t-2", counted.get(1).time(), "acme", "400"));

    assertThat(total(page)).hasText(shown(inMarch("acme")));
    assertThat(page.locator("td.kind"))
        .hasText(new String[] {"Event", "Eventamended", "Void", "Amend", "Eventvoided", "Void"});
    assertThat(page.locator("td.amount"))
        .hasText(new String[] {"9.6", "320", "-320", "32", "6", "-6"});
    browser.inspect("bill-lines");
  }

  private void closeAndExport(Chromium browser, Stack stack) throws Exception {
    Page page = browser.page();
    browser.button("Close this period").click();
    stack.http("PATCH", "/v1/counters/" + name, "{\"description\": \"Edited\"}").ok();
    inDialog(page, "Close the period").click();
    assertThat(report(page)).containsText("the counter was changed or replaced");
    assertThat(page.locator(".page-head")).containsText("Edited");
    assertThat(standing(page)).hasText("Open");

    browser.byKeyboard(browser.button("Close this period"), "Enter");
    assertThat(page.locator("dialog")).containsText("before 1 Apr 2025, 00:00 (Europe/Oslo)");
    browser.inspect("bill-close");
    browser.byKeyboard(inDialog(page, "Close the period"), "Enter");
    assertThat(standing(page)).hasText("Final");
    assertThat(counter(stack, name).path("closedBefore").asLong())
        .isEqualTo(OffsetDateTime.parse("2025-04-01T00:00+02:00").toEpochSecond());
    assertThat(export(browser, name + "_lines_"))
        .containsExactly(
            "time,id,source,value,kind,eventTime",
            "2025-03-03T09:12:00+01:00,t-1,meter,9.6,event,",
            "2025-03-14T10:00:00+01:00,t-2,meter,320,event,",
            "2025-03-14T10:00:00+01:00,t-2,meter,-320,void,",
            "2025-03-14T10:00:00+01:00,t-2,meter,32,amend,",
            "2025-03-14T10:05:00+01:00,t-3,meter,6,event,",
            "2025-03-14T10:05:00+01:00,t-3,meter,-6,void,");
    browser.button("Void t-1").click();
    assertThat(report(page)).containsText("would be rejected. Reopen the period");

    browser.link("Every " + tenantField).click();
    assertTheBillOfMarch(page);
    browser.inspect("bill-final");
    assertThat(export(browser, name + "_bill_"))
        .containsExactly(
            tenantField + ",value",
            GLOBEX + "," + inMarch(GLOBEX).toPlainString(),
            "acme," + inMarch("acme").toPlainString());
  }

  private void billALateEvent(Chromium browser, Stack stack) throws Exception {
    Page page = browser.page();
    Traffic late = new Traffic("t-7", "2025-03-30T12:00:00+02:00", GLOBEX, "50");
    publish(stack, List.of(late));
    page.reload();
    assertTheBillOfMarch(page);

    stack.http("PATCH", "/v1/counters/" + name, "{\"late\": \"carry\"}").ok();
    stack.awaitStatus(name, "active");
    publish(stack, List.of(late));
    browser.link(GLOBEX).click();
    browser.button("Void t-5").click();
    assertThat(page.locator("dialog")).containsText("gives a credit on 1 Apr 2025");
    inDialog(page, "Void").click();
    assertThat(report(page)).containsText("3.28 taken back");
    assertThat(total(page)).hasText(shown(inMarch(GLOBEX)));
    browser.button("Next month").click();
    assertThat(page.locator("td.amount")).hasText(new String[] {"4", "-3.28"});
    assertThat(page.locator("td.when").first()).containsText("Carried from 30 Mar 2025, 12:00:00");
    assertThat(total(page)).hasText("0.72");
    browser.inspect("bill-carried");

    browser.field("From").fill("2025-03-01T00:00");
    assertThat(standing(page)).hasText("Partly closed");
    browser.open(stack, "/counters/" + name + "/bill?" + MARCH);
    browser.button("Reopen this period").click();
    browser.inspect("bill-reopen");
    inDialog(page, "Reopen the period").click();
    assertThat(report(page)).containsText("Reopened the time from 1 Mar 2025, 00:00");
    assertThat(standing(page)).hasText("Open");
    counted.add(new Traffic("t-8", "2025-03-29T08:00:00+01:00", "acme", "1"));
    publish(stack, counted.subList(counted.size() - 1, counted.size()));
    assertTheBillOfMarch(page);

    // Its credit stays in April, although the closing has moved back.
    browser.link(GLOBEX).click();
    browser.button("Void t-5").click();
    assertThat(report(page)).containsText("already been taken back from this key, by a credit");
    browser.link("See that line").click();
    assertThat(page.locator("td.amount")).hasText(new String[] {"-3.28"});
  }

  private void erase(Chromium browser, Stack stack) throws Exception {
    Page page = browser.page();
    Locator plan = browser.field("What would be erased");
    browser.link("Erase this customer").click();
    assertThat(plan.locator("tbody tr")).hasText(new String[] {name + "1", name + "_peak1"});
    browser.field("Value").fill("Acme");
    assertThat(plan).hasCount(0);
    browser.field("Value").press("Enter");
    assertThat(page.locator("main")).containsText("Nothing to erase");
    browser.inspect("erase-nothing");

    browser.field("Value").fill(GLOBEX);
    browser.field("Counters").selectOption(name);
    browser.byKeyboard(browser.button("See what would be erased"), "Enter");
    browser.field("Type the value to confirm").fill("acme");
    browser.button("Erase for good").click();
    assertThat(plan).containsText("That is not the value");
    browser.inspect("erase-plan");
    browser.field("Type the value to confirm").fill(GLOBEX);
    browser.byKeyboard(browser.button("Erase for good"), "Enter");
    browser.field("The erasure").waitFor();
    page.reload();
    assertThat(browser.field("The erasure")).containsText("Done. Erased 1 key.");
    browser.inspect("erase-done");

    browser.open(stack, "/counters/" + name + "/bill?" + MARCH);
    assertThat(rows(page)).hasText(new String[] {"acme" + shown(inMarch("acme")) + "Erase"});
    browser.open(stack, "/counters/" + name + "_peak/bill?" + MARCH);
    browser.link(GLOBEX).click();
    assertThat(total(page)).hasText("900,719,925,474,099,301");
    assertThat(page.locator("main")).containsText("This counter keeps no lines");
    browser.inspect("bill-no-lines");
  }

  private void assertTheBillOfMarch(Page page) {
    assertThat(page.locator(".bill-summary h2")).hasText("Mar 2025");
    assertThat(total(page)).hasText(shown(charge(Traffic::isInMarch)));
    assertThat(rows(page).locator("td:not(.acts)"))
        .hasText(new String[] {GLOBEX, shown(inMarch(GLOBEX)), "acme", shown(inMarch("acme"))});
  }

  private BigDecimal inMarch(String tenant) {
    return charge(event -> event.isInMarch() && event.tenant().equals(tenant));
  }

  private BigDecimal charge(Predicate<Traffic> which) {
    return counted.stream()
        .filter(which)
        .map(event -> new BigDecimal(event.gb()).multiply(PRICE))
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .stripTrailingZeros();
  }

  private void publish(Stack stack, List<Traffic> events) throws Exception {
    String form =
        """
        {"type": "%s", "source": "meter", "id": "%s", "time": "%s", "%s": "%s", "gb": %s}""";
    stack.publish(
        events.stream()
            .map(it -> form.formatted(name, it.id(), it.time(), tenantField, it.tenant(), it.gb()))
            .toList());
    stack.drain();
  }
}
