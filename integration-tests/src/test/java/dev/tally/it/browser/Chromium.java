package dev.tally.it.browser;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** One tab of the Chromium on the PATH. Closing it fails if a script threw or broke the policy. */
final class Chromium implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 60_000;

  private final Locale locale = Locale.getDefault();
  private final List<String> faults = new ArrayList<>();
  private final Playwright playwright;
  private final Page page;

  Chromium(String zone) {
    // Playwright lower-cases its own constants by the default locale, and the tests' is Turkish.
    Locale.setDefault(Locale.ROOT);
    Path executable = onThePath();
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    page =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(executable)
                    .setArgs(List.of("--disable-gpu", "--disable-quic")))
            .newPage(new Browser.NewPageOptions().setTimezoneId(zone));
    page.setDefaultTimeout(PATIENCE_MILLIS);
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
    page.onPageError(faults::add);
    page.addInitScript(
        "addEventListener('securitypolicyviolation', e => reportError("
            + "new Error(`Violated ${e.violatedDirective}: ${e.blockedURI} ${e.sample}`)))");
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
    playwright.close();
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
