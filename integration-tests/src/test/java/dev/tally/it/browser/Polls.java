package dev.tally.it.browser;

import com.microsoft.playwright.Page;

/** Steers when a page asks the service again, by the visibility of its tab. */
final class Polls {
  private Polls() {}

  /** A tab that comes into view asks at once, so a test need not wait for its next turn. */
  static void hasten(Page page) {
    page.evaluate("() => document.dispatchEvent(new Event('visibilitychange'))");
  }

  /** A hidden tab does not ask. */
  static void hold(Page page) {
    page.evaluate("() => Object.defineProperty(document, 'hidden', {value: true})");
  }
}
