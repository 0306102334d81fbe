package dev.tally.it.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ReducedMotion;
import dev.tally.it.Stack;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A window of the Chromium on the PATH, with storage of its own. Closing it fails if a script threw
 * or broke the policy. One browser serves all tests of a JVM, which must use it in turn.
 */
final class Chromium implements AutoCloseable {
  /** Users' text that would show a picture if it became markup. */
  static final String MARKUP = "<img src=x onerror=alert(1)>";

  private static final int PATIENCE_MILLIS =
      Integer.getInteger("tally.browserPatienceMillis", 60_000);
  private static final int WIDE = 1280;
  private static final int NARROW = 400;
  private static final int HEIGHT = 800;

  /** What is wrong with any page, whatever it shows. A chart takes a frame to follow a resize. */
  private static final String FLAWS =
      """
      async () => {
        for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
        const all = selector => [...document.querySelectorAll(selector)];
        const shown = selector => all(selector).filter(e => e.checkVisibility());
        const named = e => e.ariaLabel || e.getAttribute('aria-labelledby') || e.labels?.length
          || (e.matches('a, button') && e.textContent.trim());
        const ids = all('[id]').map(e => e.id);
        return [
          ...[document.documentElement, ...shown('dialog')].filter(e => e.scrollWidth > e.clientWidth)
            .map(e => `${e.tagName} is ${e.scrollWidth} px wide, in ${e.clientWidth}`),
          ...all('main img, dialog img').map(e => `Text became markup: ${e.outerHTML}`),
          ...shown('a, button, input, select, textarea').filter(e => !named(e))
            .map(e => `No name: ${e.outerHTML}`),
          ...shown('a, button, input, select, textarea, summary').filter(e => e.tabIndex < 0)
            .map(e => `Out of the keyboard's reach: ${e.outerHTML}`),
          ...ids.filter((id, i) => ids.indexOf(id) !== i).map(id => `The id ${id} is used twice`),
        ];
      }
      """;

  private static Browser shared;

  private final Locale locale = Locale.getDefault();
  private final List<String> faults = new ArrayList<>();
  private final BrowserContext window;
  private final Page page;

  Chromium(String zone) {
    // Playwright lower-cases its own constants by the default locale, and the tests' is Turkish.
    Locale.setDefault(Locale.ROOT);
    window =
        browser()
            .newContext(
                new Browser.NewContextOptions()
                    .setReducedMotion(ReducedMotion.REDUCE)
                    .setTimezoneId(zone)
                    .setViewportSize(WIDE, HEIGHT));
    window.setDefaultTimeout(PATIENCE_MILLIS);
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
    window.onWebError(error -> faults.add(error.error()));
    window.addInitScript(
        "addEventListener('securitypolicyviolation', e => reportError("
            + "new Error(`Violated ${e.violatedDirective}: ${e.blockedURI} ${e.sample}`)))");
    page = window.newPage();
  }

  private static synchronized Browser browser() {
    if (shared == null) {
      var options =
          new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1"));
      // Both end with this JVM, when their pipes close.
      shared =
          Playwright.create(options)
              .chromium()
              .launch(
                  new BrowserType.LaunchOptions()
                      .setExecutablePath(onThePath())
                      .setArgs(List.of("--disable-gpu", "--disable-quic")));
    }
    return shared;
  }

  /** Goes to what follows the {@code #} in an address of the stack's portal. */
  Page open(Stack stack, String address) {
    page.navigate(stack.endpoints().required("http").asText() + "/#" + address);
    return page;
  }

  /**
   * Fails if the page as it stands is too wide for a phone, has turned text into markup, or has a
   * control with no name or beyond the keyboard. {@code -Dtally.screenshots=DIR} also pictures it.
   */
  void inspect(String name) {
    for (int width : new int[] {NARROW, WIDE}) {
      page.setViewportSize(width, HEIGHT);
      Object flaws = page.evaluate(FLAWS);
      String folder = System.getProperty("tally.screenshots");
      if (folder != null) {
        Path file = Path.of(folder, name + "-" + width + ".png");
        boolean whole = page.locator("dialog[open]").count() == 0;
        page.screenshot(new Page.ScreenshotOptions().setPath(file).setFullPage(whole));
      }
      assertThat((List<?>) flaws).as("the flaws of %s at %d px", name, width).isEmpty();
    }
  }

  /** Presses Tab until the control has the focus, and then the key. */
  void byKeyboard(Locator control, String key) {
    control.waitFor();
    for (int tabs = 0; !(Boolean) control.evaluate("e => e === document.activeElement"); tabs++) {
      assertThat(tabs).as("the presses of Tab on the way to %s", control).isLessThan(150);
      page.keyboard().press("Tab");
    }
    page.keyboard().press(key);
  }

  Page page() {
    return page;
  }

  Locator button(String name) {
    return page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name));
  }

  Locator link(String name) {
    return page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
  }

  Locator field(String label) {
    return page.getByLabel(label, new Page.GetByLabelOptions().setExact(true));
  }

  @Override
  public void close() {
    window.close();
    Locale.setDefault(locale);
    assertThat(faults).as("script errors and violations of the content security policy").isEmpty();
  }

  private static Path onThePath() {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .flatMap(
            folder -> Stream.of(Path.of(folder, "chromium"), Path.of(folder, "chromium-browser")))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException("The profile browser needs chromium on the PATH."));
  }
}
