package dev.tally.it.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.Route.FulfillOptions;
import dev.tally.service.http.HttpService;
import dev.tally.service.portal.PortalPages;
import dev.tally.settings.Secret;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The pages behind tokens. Signing in needs no other server. */
class SignInIT {
  @Test
  void thePageAsksForATokenAndOffersWhatItsRoleAllows() throws Exception {
    var http = Settings.DEFAULTS.with("http.port", 0).http();
    var tokens =
        List.of(
            new Settings.Token("producer", new Secret("sends"), Role.INGEST),
            new Settings.Token("reader", new Secret("lésé"), Role.READ),
            new Settings.Token("owner", new Secret("owns"), Role.ADMIN));
    try (var service =
            HttpService.start(
                http, new Settings.Auth(false, tokens), List.of(new PortalPages(http)));
        var browser = new Chromium("UTC")) {
      Page page = browser.page();
      page.navigate("http://127.0.0.1:" + service.port() + "/#/new");

      signIn(browser, "mistyped");
      assertThat(page.locator("#token-error")).hasText("This token is not known.");
      signIn(browser, "sends");
      assertThat(page.locator("#token-error")).containsText("may not read");

      signIn(browser, "lésé");
      assertThat(page.locator("main")).containsText("Your token may only read");
      browser.link("Counters").click();
      page.reload();
      assertThat(page.locator("h1")).hasText("Counters");
      assertThat(page.locator("header")).containsText("read only");
      assertThat(browser.link("New counter")).hasCount(0);

      browser.button("Sign out").click();
      signIn(browser, "owns");
      assertThat(browser.link("New counter")).isVisible();

      // The role is in doubt after a check that failed, and must still be followed.
      page.route("**/portal/settings", Route::abort, new Page.RouteOptions().setTimes(1));
      page.waitForRequest("**/portal/settings", () -> Polls.hasten(page));
      become(page, "lésé");
      assertThat(page.locator("header")).containsText("read only");
      assertThat(browser.link("New counter")).hasCount(0);
      become(page, "owns");
      assertThat(browser.link("New counter")).isVisible();

      become(page, "withdrawn");
      assertThat(page.locator("#token-error")).hasText("Your token is no longer accepted.");
      browser.inspect("sign-in");
      signIn(browser, "lésé");
      assertThat(page.locator("header")).containsText("read only");
      assertThat(page.locator("h1")).hasText("Counters");
      assertThat(browser.link("New counter")).hasCount(0);

      become(page, "sends");
      assertThat(page.locator("#token-error")).hasText("Your token is no longer accepted.");
      signIn(browser, "owns");
      assertThat(browser.link("New counter")).isVisible();

      page.route("**/portal/settings", Route::abort);
      page.waitForResponse("**/v1/status", page::reload).finished();
      assertThat(page.locator("h1")).hasText("This page did not load");
      page.unrouteAll();
      var status = new FulfillOptions().setBody("{\"state\": \"running\", \"warnings\": []}");
      page.route("**/v1/status", route -> route.fulfill(status));
      Polls.hasten(page);
      assertThat(page.locator("h1")).hasText("Counters");
    }
  }

  /** As when the tab's token is withdrawn, or given another role, while the tab is hidden. */
  private static void become(Page page, String token) {
    page.evaluate("token => sessionStorage.setItem('tally.token', token)", token);
    Polls.hasten(page);
  }

  private static void signIn(Chromium browser, String token) {
    browser.field("Token").fill(token);
    browser.field("Token").press("Enter");
  }
}
