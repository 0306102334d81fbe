package dev.tally.service.portal;

import static dev.tally.json.InvalidInput.quote;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import dev.tally.service.http.Api;
import dev.tally.service.http.Problem;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import dev.tally.service.http.Route;
import dev.tally.service.load.LoadApi;
import dev.tally.settings.Settings;
import dev.tally.settings.Settings.Role;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/**
 * The portal's pages. The files hold no data and are open to all; the page then calls the API with
 * its user's token. What lies under {@code /portal} is private to the page, and may change with it.
 */
public final class PortalPages implements Api {
  /** With Trusted Types required and no policy allowed, no string can become markup or code. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  /** Leaves out zones such as {@code Etc/GMT+5}, whose sign misleads, and {@code US/Eastern}. */
  private static final Pattern PLACE =
      Pattern.compile(
          "(Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific)/.+");

  private final Map<String, PagesFile> files = PagesFile.all();
  private final Reply settings;

  public PortalPages(Settings.Http http) {
    ObjectNode json =
        Json.object().put("flinkUrl", http.flinkUrl()).put("maxFileBytes", LoadApi.MAX_FILE_BYTES);
    ZoneId.getAvailableZoneIds().stream()
        .filter(PLACE.asMatchPredicate())
        .sorted()
        .forEach(json.putArray("zones")::add);
    settings = Reply.json(json);
  }

  @Override
  public List<Route> routes() {
    return List.of(
        // Mail and chat programs add parameters of their own to a link.
        Route.get("/", null, request -> file("index.html", request)).withParameters("*"),
        Route.get("/portal/settings", Role.READ, request -> completedFuture(settings)),
        // Tells the page whether to offer edits.
        Route.get("/portal/admin", Role.ADMIN, request -> completedFuture(Reply.noContent())),
        Route.get("/portal/{file}", null, request -> file(request.path("file"), request)),
        Route.get(
            "/portal/{folder}/{file}",
            null,
            request -> file(request.path("folder") + "/" + request.path("file"), request)));
  }

  private CompletableFuture<Reply> file(String name, Request request) {
    PagesFile file = files.get(name);
    if (file == null) {
      throw new Problem(Problem.Code.NOT_FOUND, "The portal has no file " + quote(name) + ".");
    }
    boolean held = request.header("If-None-Match").contains(file.tag());
    return completedFuture(
        Reply.of(held ? 304 : 200, file.type(), held ? new byte[0] : file.bytes())
            .withHeader("ETag", file.tag())
            .withHeader("Cache-Control", "no-cache")
            .withHeader("Content-Security-Policy", POLICY)
            .withHeader("Referrer-Policy", "same-origin"));
  }
}
