package dev.tally.it.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.tally.it.Stack;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;

/** The parts of a counter's tab Bill. */
final class BillSteps {
  static final String MARCH = "range=custom&from=2025-03-01&to=2025-04-01";

  private BillSteps() {}

  static String shown(BigDecimal value) {
    return new DecimalFormat("#,##0.##", DecimalFormatSymbols.getInstance(Locale.ROOT))
        .format(value);
  }

  /** The lines of March's download, whose name begins like that. */
  static List<String> export(Chromium browser, String fileName) throws IOException {
    Download file = browser.page().waitForDownload(browser.button("CSV")::click);
    assertThat(file.suggestedFilename())
        .startsWith(fileName)
        .endsWith("2025-03-01_until_2025-04-01.csv");
    return Files.readAllLines(file.path());
  }

  static JsonNode counter(Stack stack, String name) throws Exception {
    return stack.get("/v1/counters/" + name).ok();
  }

  static Locator inDialog(Page page, String verb) {
    return page.locator("dialog")
        .getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(verb).setExact(true));
  }

  static Locator total(Page page) {
    return page.locator(".bill-summary:visible .figure .value");
  }

  static Locator standing(Page page) {
    return page.locator(".bill-standing:visible .badge");
  }

  static Locator rows(Page page) {
    return page.locator(".bill-table tbody tr");
  }

  static Locator report(Page page) {
    return page.locator(".bill-report");
  }
}
