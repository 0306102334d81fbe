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
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An analyst finds out why events did not count. */
class ActivityIT {
  private static final String OWN = "Rejected by this counter";
  private static final String STRAY = "Rejected, and perhaps meant for it";

  /** What an event is made to come to, in the order of the page's figures. */
  private enum Fate {
    COUNTED,
    FILTERED,
    REPEATED,
    REJECTED
  }

  private final String name = Servers.uniqueName("trip");
  private final String mistyped = name.toUpperCase(Locale.ROOT);
  private final List<Fate> fates = new ArrayList<>();
  private final List<String> unsent = new ArrayList<>();

  @Test
  void eachEventIsAccountedForByTheCounterThatMetIt() throws Exception {
    Stack stack = Stack.shared();
    define(stack);
    try (Chromium browser = new Chromium("Europe/Oslo")) {
      Page page = browser.open(stack, "/counters/" + name + "/activity");
      assertThat(browser.field(OWN)).containsText(Pattern.compile("There are none|None was found"));
      browser.inspect("activity-tab-empty");

      add(Fate.COUNTED, 1, "'id': 'a', 'city': 'Oslo', 'fare': 1");
      add(Fate.REPEATED, 2, "'id': 'a', 'city': 'Oslo', 'fare': 1");
      add(Fate.COUNTED, 4, "'city': 'Oslo', 'fare': 1");
      add(Fate.FILTERED, 3, "'kind': 'test', 'city': 'Oslo', 'fare': 1");
      add(Fate.REJECTED, 2, "'time': 'noon', 'city': 'Oslo', 'fare': 1");
      // The flood comes last, and so would fill a plain list of the newest.
      add(Fate.REJECTED, 7, "'fare': 1, 'note': '" + MARKUP + "'");
      add(Fate.REJECTED, 1_010, "'city': 'Oslo', 'fare': '2 miles'");
      unsent.addAll(Collections.nCopies(6, "{\"type\": \"" + mistyped + "\"}"));
      unsent.add("{\"type\": \"" + name + "\", \"broken");
      unsent.add("{\"type\": \"other\", \"" + name);
      unsent.add("no JSON, " + name);
      send(stack);
      Polls.hasten(page);

      readTheTab(browser);
      keepReadingWhileMoreCome(browser, stack);
      tryEvents(browser);
      readThePageOfAll(browser, stack);
      reuseTheName(browser, stack);
    }
  }

  @Test
  void noNumberOutlivesTheJobOrTheService() throws Exception {
    try (Chromium browser = new Chromium("UTC")) {
      Page page = browser.page();
      answer(
          page,
          "**/v1/status",
          "{'state': 'stalled', 'reason': 'Kafka did not answer.', 'lag': null, 'completeThrough': 0, 'processed': 5, 'warnings': [{'code': 'source_lost', 'message': '"
              + MARKUP
              + "'}]}");
      answer(page, "**/v1/rejected?*", "{'rejected': [], 'exhaustive': false}");
      answer(page, "**/v1/activity", "{'since': null, 'counters': {}, 'unmatched': []}");
      answer(page, "**/v1/counters", "{'counters': []}");
      browser.open(Stack.shared(), "/activity");
      assertThat(page.locator("main .notice.warning")).containsText(MARKUP);
      assertThat(browser.field("Rejected events")).containsText("The search ended before");
      assertThat(page.locator("main")).containsText("No counters yet");
      browser.inspect("activity-empty");
      followRejectsIntoAFailure(browser);

      seeMarksAsAReader(browser);

      browser.link("Status").click();
      assertThat(page.locator(".verdict")).containsText("Kafka did not answer.");
      assertThat(page.locator(".tile .value"))
          .hasText(new String[] {"Unknown", "Not counting", "Unknown"});
      browser.inspect("status-stalled");

      page.route("**/v1/**", Route::abort);
      Polls.hasten(page);
      assertThat(page.locator(".verdict h2")).hasText("Not connected");
      assertThat(page.locator(".tile, main .notice.warning")).hasCount(0);
      browser.inspect("status-away");
    }
  }

  private void followRejectsIntoAFailure(Chromium browser) {
    Page page = browser.page();
    Locator list = browser.field("Rejected events");
    String one =
        "{'rejected': [{'code': 'closed', 'message': 'Late', 'origin': 't-0@1', 'time': 60, 'event': ''}], 'exhaustive': true}";
    answer(page, "**/v1/rejected?*", one);
    Polls.hasten(page);
    assertThat(list.locator(".total")).hasText("1");

    page.route("**/v1/rejected?*", Route::abort);
    Polls.hasten(page);
    assertThat(list).containsText("may be out of date");
    assertThat(list.locator(".total")).isEmpty();
    answer(page, "**/v1/rejected?*", one);
  }

  private void seeMarksAsAReader(Chromium browser) {
    Page page = browser.page();
    page.route(
        "**/portal/admin", route -> route.fulfill(new Route.FulfillOptions().setStatus(403)));
    answer(
        page,
        "**/v1/counters",
        """
        {'counters': [{'name': 'a', 'status': 'paused'}, {'name': 'b', 'status': 'backfilling'},
                      {'name': 'constructor', 'status': 'invalid', 'countingSince': null}]}
        """);
    answer(
        page,
        "**/v1/activity",
        """
        {'since': 60, 'unmatched': [{'type': '%s', 'events': 2}, {'type': '(other)', 'events': 1}],
         'counters': {'a': {'counted': 12345678901, 'filtered': 0, 'repeated': 0, 'rejected': 0},
                      'b': {'counted': 1, 'filtered': 0, 'repeated': 0, 'rejected': 0}}}
        """
            .formatted(MARKUP.repeat(8)));
    page.reload();
    assertThat(page.locator(".outcomes .badge"))
        .hasText(new String[] {"paused", "backfilling", "invalid"});
    assertThat(page.locator(".outcomes tbody tr").last()).containsText("counts nothing.––––");
    assertThat(page.locator(".unmatched li")).hasCount(2);
    assertThat(browser.button("Try an event").or(browser.link("Count this type"))).hasCount(0);
    browser.inspect("activity-marks");
  }

  private void readTheTab(Chromium browser) {
    Page page = browser.page();
    assertThat(page.locator(".outcome-figures .value")).hasText(outcomes());
    assertThat(page.locator(".outcome-figures")).containsText("only events where kind is not test");
    assertThat(page.locator(".unmatched li")).containsText(mistyped + "6 events");
    assertThat(browser.link("Count this type")).hasAttribute("href", "#/new?type=" + mistyped);

    Locator own = browser.field(OWN);
    assertThat(causes(own).locator("h3")).hasText(new String[] {"Unusable field", "Missing field"});
    Pattern[] counts = {Pattern.compile("^1,000 or more$"), found(7)};
    assertThat(causes(own).locator(".badge")).hasText(counts);
    assertThat(own.locator("summary .badge")).hasText(counts);
    assertThat(own.locator(".total")).hasText("1,007 or more");

    // Other tests' broken events may have been meant for this counter too.
    browser.field("Search the rejected events").fill(name);
    assertThat(causes(browser.field(STRAY)).locator(".badge"))
        .hasText(new Pattern[] {found(2), found(2)});
    assertThat(causes(browser.field(STRAY)).locator("code"))
        .containsText(new String[] {"bad_time"});
  }

  private void keepReadingWhileMoreCome(Chromium browser, Stack stack) throws Exception {
    Locator missing = browser.field(OWN).locator(".cause:has-text('missing_field')");
    browser.byKeyboard(missing.locator("summary"), "Enter");
    assertThat(missing.locator("pre").first()).containsText(MARKUP);
    add(Fate.REJECTED, 1, "'fare': 8");
    send(stack);
    Polls.hasten(browser.page());
    assertThat(missing.locator("summary .badge")).hasText(found(8));
    assertThat(browser.page().locator(".outcome-figures .value")).hasText(outcomes());
    assertThat(missing.locator("summary")).isFocused();
    assertThat(missing.locator("pre").first()).containsText(MARKUP);
    browser.inspect("activity-tab");
    browser.byKeyboard(browser.button("Show the newer events"), "Enter");
    assertThat(missing.locator("pre").first()).hasText(event("'fare': 8"));
    browser.byKeyboard(browser.button("Show more events"), "Enter");
    assertThat(missing.locator(".example").nth(3)).isFocused();
  }

  private void tryEvents(Chromium browser) {
    Page page = browser.page();
    Locator verdict = page.locator(".verdicts li");
    browser.byKeyboard(browser.button("Try it").first(), "Enter");
    assertThat(verdict).containsText("Rejected" + name + "Missing field");
    assertThat(page.locator("dialog")).hasCSS("position", "fixed");
    browser.field("Event").fill(event("'city': 'Oslo', 'fare': 9007199254740993"));
    assertThat(verdict).containsText("It adds 9,007,199,254,740,993.");
    browser.field("Event").fill(event("'kind': 'test'"));
    assertThat(verdict).containsText("kind is not test. The event has \"test\".");
    browser.inspect("activity-trial");
    browser.field("Event").fill("{\"type\": \"" + mistyped + "\"}");
    assertThat(verdict).containsText("Mistyped? " + name);
    browser.field("Event").fill(MARKUP);
    assertThat(verdict).containsText("Every counterNot an event");
    page.keyboard().press("Escape");
    assertThat(browser.button("Try it").first()).isFocused();
  }

  private void readThePageOfAll(Chromium browser, Stack stack) {
    Page page = browser.open(stack, "/rejected?counter=" + name + "&code=missing_field");
    assertThat(page)
        .hasURL(Pattern.compile("#/activity\\?counter=" + name + "&code=missing_field$"));
    assertThat(browser.field(OWN).locator(".total")).hasText(found(8));

    browser.field("Counter").selectOption("");
    browser.field("Cause").selectOption("");
    assertThat(page.locator(".outcomes")).isVisible();
    assertThat(page.locator(".rejects .cause").first()).isVisible();
    browser.inspect("activity");
    while (browser.button("Show all").count() > 0) {
      browser.button("Show all").first().click();
    }
    assertThat(page.locator(".outcomes tr:has-text('" + name + "') td")).hasText(outcomes());
    assertThat(page.locator(".unmatched li:has(bdi:text-is('" + mistyped + "'))"))
        .containsText("Mistyped? " + name);
  }

  private void reuseTheName(Chromium browser, Stack stack) throws Exception {
    assertThat(stack.http("DELETE", "/v1/counters/" + name + "?keep=true", "").status())
        .isBetween(200, 299);
    define(stack);
    fates.clear();
    add(Fate.REJECTED, 2, "'fare': 2");
    send(stack);

    Page page = browser.open(stack, "/counters/" + name + "/activity");
    assertThat(page.locator(".outcome-figures .value")).hasText(outcomes());
    assertThat(causes(browser.field(OWN)).locator(".badge")).hasText(new Pattern[] {found(2)});

    browser.open(stack, "/activity?code=missing_field&q=" + name);
    assertThat(page.locator(".reject summary .badge")).hasText(new Pattern[] {found(8), found(2)});
    assertThat(page.locator(".reject summary .note"))
        .hasText(
            new Pattern[] {
              Pattern.compile("^an earlier counter named " + name), Pattern.compile("^" + name)
            });
  }

  private void define(Stack stack) throws Exception {
    stack.define(
        """
        {"name": "%1$s", "template": "%1$s:{city}", "eventType": "%1$s", "backfill": false,
         "aggregation": "sum", "valueField": "fare",
         "filter": [{"field": "kind", "op": "ne", "value": "test"}]}
        """
            .formatted(name));
  }

  private void add(Fate fate, int copies, String members) {
    fates.addAll(Collections.nCopies(copies, fate));
    unsent.addAll(Collections.nCopies(copies, event(members)));
  }

  private void send(Stack stack) throws Exception {
    stack.publish(unsent);
    unsent.clear();
    stack.drain();
  }

  private String event(String members) {
    return "{'type': '%s', %s}".formatted(name, members).replace('\'', '"');
  }

  private String[] outcomes() {
    return Stream.of(Fate.values())
        .map(fate -> String.format(Locale.ROOT, "%,d", Collections.frequency(fates, fate)))
        .toArray(String[]::new);
  }

  /** Other tests' rejects may fill a list to its cap, or be more than a search reads. */
  private static Pattern found(int rejects) {
    return Pattern.compile("^" + rejects + "( or more)?$");
  }

  private static Locator causes(Locator list) {
    return list.locator(".cause .card-head");
  }

  /** Stands in for a state that the shared stack must not be put in. */
  private static void answer(Page page, String urls, String json) {
    var body =
        new Route.FulfillOptions()
            .setContentType("application/json")
            .setBody(json.replace('\'', '"'));
    page.route(urls, route -> route.fulfill(body));
  }
}
