package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.tally.it.browser.Chromium.MARKUP;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.AriaRole;
import dev.tally.it.Servers;
import dev.tally.it.Stack;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An analyst's way from a file to its totals. */
class LoadIT {
  private static final Pattern SEND = Pattern.compile("/portal/files\\?.*mode=send");
  private static final String DROP =
      """
      files => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
        document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}));
      }
      """;

  private record Sale(String day, String amount) {
    BigDecimal value() {
      return new BigDecimal(amount.replace(".", "").replace(',', '.'));
    }
  }

  /** Each date may have its day or its month first. */
  private static final List<Sale> SALES =
      List.of(
          new Sale("03/04/2019 00:30", "1.200,50"),
          new Sale("04/04/2019 12:00", "9.007.199.254.740.993,25"),
          new Sale("05/04/2019 23:45", "-0,50"));

  @TempDir private Path folder;

  @Test
  void aMessyTableGoesFromADropToANewCounterAndItsTotal() throws Exception {
    Stack stack = Stack.shared();
    String type = Servers.uniqueName("sale");
    String rows =
        IntStream.range(0, SALES.size())
            .mapToObj(
                i -> "A-" + i + ";" + SALES.get(i).day + ";" + MARKUP + ";x;" + SALES.get(i).amount)
            .collect(joining("\n"));
    String csv = "Ref;Day;Shop;" + MARKUP + ";Amount\n" + rows + "\nA-9;05/04/2019 10:00;Oslo;x;\n";
    BigDecimal sum = SALES.stream().map(Sale::value).reduce(BigDecimal.ZERO, BigDecimal::add);
    String total = String.format(Locale.ROOT, "%,.2f", sum);

    try (Chromium browser = new Chromium("Europe/Berlin")) {
      Page page = browser.open(stack, "/load");
      browser.button("Choose a file").waitFor();
      browser.inspect("load-empty");
      page.evaluate(DROP, Map.of("a.csv", csv, "b.csv", csv));
      assertThat(page.locator("main")).containsText("Those are 2 files");
      page.evaluate(DROP, Map.of("a.csv", ""));
      assertThat(page.locator("main")).containsText("is empty");

      page.evaluate(DROP, Map.of("Shop sales 2019-04.csv", csv));
      assertThat(browser.field("Event type")).hasValue("shop_sales");
      browser.field("Event type").fill(type);
      assertThat(check(browser)).containsText("The events have no time");
      settled(browser);
      browser.inspect("load-risks");
      browser.byKeyboard(browser.button("Use Day"), "Enter");

      assertThat(check(browser)).containsText("It cannot be sent as it is");
      assertThat(browser.field("Date order")).hasAttribute("aria-invalid", "true");
      assertThat(check(browser)).not().containsText("--");
      assertThat(sendButton(browser)).hasCount(0);
      browser.inspect("load-refused");
      browser.byKeyboard(browser.button("Day first"), "Enter");

      assertThat(check(browser).locator(".figure .value"))
          .hasText(new String[] {"4", "3 Apr 2019, 00:30", "5 Apr 2019, 23:45"});
      assertThat(browser.field("Columns")).containsText("03/04/2019 00:30→ 3 Apr 2019, 00:30:00");
      assertThat(browser.field("Columns")).containsText("1.200,50→ 1200.50");
      assertThat(check(browser)).containsText("The time zone is only assumed");
      browser.button("Use Ref").click();
      assertThat(check(browser)).not().containsText("have no id");
      assertThat(check(browser)).containsText("No counter takes these events");

      settled(browser);
      browser.button("Define a counter from this file").click();
      browser.field("Aggregation").selectOption("sum");
      browser.field("Value field").fill("Shop");
      browser.field("Key template").fill(type + ":{Shop}");
      assertThat(browser.field("Preview")).containsText("Rejected, at most");
      browser.field("Value field").fill("Amount");
      browser.field("Name").fill(type);
      browser.button("Create counter").click();

      assertThat(forecast(browser)).hasText(new String[] {"3", "0", "0", "1", total});
      assertThat(browser.field("Date order")).hasValue("dmy");
      assertThat(check(browser)).containsText("line 5");
      stack.awaitStatus(type, "active");
      assertThat(check(browser).locator("tbody .badge")).hasCount(0);
      settled(browser);
      browser.inspect("load-checked");

      browser.byKeyboard(browser.button("Send 4 events"), "Enter");
      assertThat(page.locator("dialog")).containsText("would count 3 events, and add " + total);
      browser.button("Send now").click();
      assertThat(page.locator("dialog")).containsText("Tick each box");
      browser.inspect("load-confirm");
      browser.byKeyboard(browser.field("The times are in Europe/Berlin"), "Space");
      assertThat(page.locator("dialog")).not().containsText("Tick each box");
      browser.byKeyboard(browser.button("Send now"), "Enter");

      assertThat(result(browser)).containsText("Sent 4 events");
      assertThat(result(browser)).containsText("1 event was rejected");
      browser.inspect("load-sent");
      browser.link(type).click();
      assertThat(page.locator(".figure .value").first()).hasText(total);
      assertThat(page)
          .hasURL(Pattern.compile("explore.*from=2019-04-03T00:00&to=2019-04-06T00:00"));
    }
  }

  @Test
  void jsonAndAWorkbookAreSentOnceWhateverComesBetween() throws Exception {
    Stack stack = Stack.shared();
    String type = stack.defineItemizedSum();
    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.open(stack, "/load");
      sendJson(browser, type);
      assertThat(stack.count(type + ":json")).isEqualByComparingTo("" + (1_000 * 1_001 / 2));
      sendWorkbook(browser, type);
      assertThat(stack.count(type + ":book")).isEqualByComparingTo("19.75");

      browser.button("Define a counter from this file").click();
      assertThat(page).hasURL(Pattern.compile("#/new\\?type=" + type));
      browser.link("Load").click();
      amend(browser, type);
      assertThat(stack.count(type + ":book")).isEqualByComparingTo("14.5");

      page.route("**/portal/admin", route -> route.fulfill(answer(403, "text/plain", "")));
      page.reload();
      assertThat(page.locator("main")).containsText("Your token may only read");
    }
  }

  private void sendJson(Chromium browser, String type) throws IOException {
    Page page = browser.page();
    Path file = folder.resolve("export.json.gz");
    String event =
        "{\"type\": \"%s\", \"time\": \"2019-03-14T10:30:00Z\", \"k\": \"json\", \"v\": %s}";
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(
          IntStream.rangeClosed(1, 1_000)
              .mapToObj(v -> event.formatted(type, v))
              .collect(joining(",", "[", "]"))
              .getBytes(UTF_8));
    }
    page.waitForFileChooser(() -> browser.byKeyboard(browser.button("Choose a file"), "Enter"))
        .setFiles(file);
    assertThat(forecast(browser)).hasText(new String[] {"1,000", "0", "0", "0", "500,500"});
    assertThat(check(browser)).not().containsText("only assumed");

    Files.setLastModifiedTime(file, FileTime.fromMillis(1_500_000_000_000L));
    send(browser);
    assertThat(check(browser)).containsText("The file has changed");
    page.waitForFileChooser(browser.button("Choose it again")::click).setFiles(file);

    List<Route> sends = new ArrayList<>();
    page.route(SEND, sends::add);
    send(browser);
    page.waitForCondition(() -> sends.size() == 1);
    sends
        .get(0)
        .fulfill(
            answer(
                503,
                "application/problem+json",
                "{\"code\": \"overloaded\", \"detail\": \"Busy.\"}"));
    assertThat(check(browser)).containsText("Tally cannot take the file just now");
    browser.button("Try again").click();

    send(browser);
    page.waitForCondition(() -> sends.size() == 2);
    String progress =
        "{\"kind\": \"progress\", \"phase\": \"sending\", \"done\": 400, \"total\": 1000, \"sent\": 400, \"sentToLine\": 1}\n";
    sends.get(1).fulfill(answer(200, "application/x-ndjson", progress));
    assertThat(result(browser)).containsText("At least the first 400 of 1,000 events were sent");
    browser.inspect("load-broken-off");
    browser.button("Back to the check").click();
    assertThat(check(browser)).containsText("This file was sent before");

    send(browser);
    page.waitForCondition(() -> sends.size() == 3);
    browser.inspect("load-sending");
    assertThat(page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))"))
        .as("whether the tab may close unasked")
        .isEqualTo(false);
    browser.link("Status").click();
    assertThat(browser.field("The file that you sent")).containsText("Uploading");
    sends.get(2).resume();
    assertThat(browser.field("The file that you sent")).containsText("Sent 1,000 events");
    browser.inspect("load-banner");
    browser.link("Show").click();
    assertThat(result(browser)).containsText("rejected none");
    assertThat(sends).hasSize(3);
    page.unroute(SEND);
  }

  private void sendWorkbook(Chromium browser, String type) throws IOException {
    Path file = folder.resolve(type + ".xlsx");
    List<Object> header = List.of("Time", "K", "V", "Ref");
    // Day 43538 of a spreadsheet is 14 March 2019.
    SmallWorkbook.write(
        file,
        Map.of(
            "Plan", List.of(header, List.of(43538, "book", 99, "a")),
            "Actual",
                List.of(
                    header,
                    List.of(43538.5, "book", 12.5, "a"),
                    List.of(43539.25, "book", 7.25, "b"))));
    browser.button("Load another file").click();
    browser.page().waitForFileChooser(browser.button("Choose a file")::click).setFiles(file);
    assertThat(browser.field("Event type")).hasValue(type);
    assertThat(browser.field("Sheet")).hasAttribute("aria-invalid", "true");
    browser.field("Sheet").selectOption("Actual");
    browser.field("Time zone").selectOption("Asia/Kolkata");
    browser.field("Id column").selectOption("Ref");
    assertThat(check(browser)).containsText("14 Mar 2019, 12:00Asia/Kolkata");
    assertThat(forecast(browser)).hasText(new String[] {"2", "0", "0", "0", "19.75"});
    send(browser);
    assertThat(result(browser)).containsText("Sent 2 events");
    assertThat(result(browser)).containsText("rejected none");
  }

  private static void amend(Chromium browser, String type) {
    browser.button("Load another file").click();
    browser.page().evaluate(DROP, Map.of(type + ".csv", "time,k,v,ref\n2019-03-15,book,2,b\n"));
    browser.field("Event type").fill(type);
    browser.field("Id column").selectOption("ref");
    browser.page().getByText("Source, one counter, corrections").click();
    browser.field("Replace earlier events").check();
    assertThat(forecast(browser))
        .hasText(new String[] {"0", "1", "0", "0", "0", "Known afterwards"});
    browser.inspect("load-amend");
    send(browser);
    assertThat(result(browser)).containsText("Sent 1 event");
  }

  /** With every consent, and a double click. */
  private static void send(Chromium browser) {
    settled(browser);
    sendButton(browser).click();
    Locator dialog = browser.page().locator("dialog");
    dialog.waitFor();
    dialog.getByRole(AriaRole.CHECKBOX).all().forEach(Locator::check);
    browser.button("Send now").evaluate("button => { button.click(); button.click(); }");
    assertThat(dialog).hasCount(0);
  }

  private static Route.FulfillOptions answer(int status, String type, String body) {
    return new Route.FulfillOptions().setStatus(status).setContentType(type).setBody(body);
  }

  private static void settled(Chromium browser) {
    assertThat(check(browser).locator("h2")).hasText("What it would add");
  }

  private static Locator sendButton(Chromium browser) {
    return check(browser)
        .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName("Send"));
  }

  private static Locator check(Chromium browser) {
    return browser.field("The check");
  }

  private static Locator result(Chromium browser) {
    return browser.field("The send");
  }

  private static Locator forecast(Chromium browser) {
    return browser.field("What each counter would take").locator("td:not(:first-child)");
  }
}
