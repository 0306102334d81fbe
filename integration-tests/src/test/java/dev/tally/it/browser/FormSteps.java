package dev.tally.it.browser;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;

/** Steps in the form of a counter. */
final class FormSteps {
  private FormSteps() {}

  static void addCondition(Chromium browser, String field, String op, String value) {
    browser.button("Add a condition").press("Enter");
    browser.page().keyboard().insertText(field);
    browser.field("Comparison").last().selectOption(op);
    if (!value.isEmpty()) {
      browser.field("Value").last().fill(value);
    }
  }

  static Locator chip(Page page, String field, String name) {
    return page.locator(".field:has(#%s) .chip[data-id='%s']".formatted(field, name));
  }
}
