package dev.tally.service.http;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.json.InvalidInput;
import dev.tally.settings.Settings.Role;
import io.vertx.core.MultiMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A request that has passed its route's checks of role, parameter names and size.
 *
 * @param parameters those of the query that were given, empty ones too
 * @param tokenName the name of the token that let this request in, or null if it needed none
 * @param hasRole whether routes of a role would let it in too
 * @param client long work ends when it has gone, unless the work is a write
 * @param stream in place of {@code body}, if the route asks for that
 */
@SuppressWarnings("ArrayRecordComponent") // Only carried, never compared.
public record Request(
    Map<String, String> path,
    Map<String, List<String>> parameters,
    MultiMap headers,
    @Nullable String tokenName,
    Predicate<Role> hasRole,
    byte[] body,
    ClientPresence client,
    @Nullable StreamedBody stream) {

  /** The value of a {@code {name}} in the route's path. */
  public String path(String name) {
    return requireNonNull(path.get(name), name);
  }

  /** A query parameter. An empty one counts as absent, as forms send it for "none". */
  public @Nullable String parameter(String name) {
    List<String> values = parameters.get(name);
    return values == null || values.get(0).isEmpty() ? null : values.get(0);
  }

  /** The parameters whose names have a prefix, by the rest of their names. */
  public Map<String, List<String>> parametersAfter(String prefix) {
    Map<String, List<String>> found = new LinkedHashMap<>();
    parameters.forEach(
        (name, values) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), values);
          }
        });
    return found;
  }

  public int integer(String name, int min, int max, int absent) {
    String text = parameter(name);
    if (text == null) {
      return absent;
    }
    if (!text.matches("-?[0-9]{1,10}")
        || Long.parseLong(text) < min
        || Long.parseLong(text) > max) {
      throw new InvalidInput(name, "must be a whole number from " + min + " to " + max);
    }
    return Integer.parseInt(text);
  }

  /** False if it is absent. */
  public boolean isTrue(String name) {
    String given = parameter(name);
    if (given != null && !given.equalsIgnoreCase("true") && !given.equalsIgnoreCase("false")) {
      throw new InvalidInput(name, "must be true or false");
    }
    return Boolean.parseBoolean(given);
  }

  /** A header, with repeats joined by commas. Empty if it is absent. */
  public String header(String name) {
    return String.join(", ", headers.getAll(name));
  }

  /** The headers' names, spelled as they were sent. */
  public Set<String> headerNames() {
    return headers.names();
  }

  /** The body as one JSON value, whatever its content type claims. */
  public JsonNode json() {
    return JsonBody.parse(body);
  }

  /** A cheap look at a body that starts with this array. For any other it is a missing node. */
  public JsonNode firstElementOf(String member) {
    return JsonBody.firstElement(body, member);
  }
}
