package dev.tally.service.http;

import dev.tally.json.InvalidInput;
import dev.tally.settings.Settings.Role;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One method on one path.
 *
 * @param path as OpenAPI writes it, such as {@code /v1/counters/{name}}
 * @param role what a token needs, or null for a route open to all. Any role but {@code READ} on a
 *     method other than GET makes the route a write
 * @param parameters the query parameters it takes. {@code dim.*} stands for all with that prefix
 * @param takesRepeats whether a parameter that is known by its prefix may be given several times
 * @param takesGzip whether the endpoint unpacks a body itself, within its own limit
 * @param streamsBody whether the endpoint is called at once, and takes a {@link StreamedBody}
 */
public record Route(
    String method,
    String path,
    @Nullable Role role,
    List<String> parameters,
    boolean takesRepeats,
    int maxBodyBytes,
    boolean takesGzip,
    boolean streamsBody,
    Endpoint endpoint) {
  private static final int DEFAULT_BODY_BYTES = 1 << 20;

  /**
   * Called on an event loop, so it must not block. It refuses a request by throwing, or by failing
   * the future with, a {@link Problem} or an {@link InvalidInput}.
   */
  public interface Endpoint {
    CompletableFuture<Reply> answer(Request request);
  }

  public static Route get(String path, @Nullable Role role, Endpoint endpoint) {
    return of("GET", path, role, endpoint);
  }

  public static Route post(String path, Role role, Endpoint endpoint) {
    return of("POST", path, role, endpoint);
  }

  public static Route patch(String path, Role role, Endpoint endpoint) {
    return of("PATCH", path, role, endpoint);
  }

  public static Route delete(String path, Role role, Endpoint endpoint) {
    return of("DELETE", path, role, endpoint);
  }

  private static Route of(String method, String path, @Nullable Role role, Endpoint endpoint) {
    return new Route(
        method, path, role, List.of(), false, DEFAULT_BODY_BYTES, false, false, endpoint);
  }

  public Route withParameters(String... names) {
    return new Route(
        method,
        path,
        role,
        List.of(names),
        takesRepeats,
        maxBodyBytes,
        takesGzip,
        streamsBody,
        endpoint);
  }

  public Route withRepeats() {
    return new Route(
        method, path, role, parameters, true, maxBodyBytes, takesGzip, streamsBody, endpoint);
  }

  public Route withMaxBodyBytes(int bytes) {
    return new Route(
        method, path, role, parameters, takesRepeats, bytes, takesGzip, streamsBody, endpoint);
  }

  public Route withGzip() {
    return new Route(
        method, path, role, parameters, takesRepeats, maxBodyBytes, true, streamsBody, endpoint);
  }

  public Route withStreamedBody() {
    return new Route(
        method, path, role, parameters, takesRepeats, maxBodyBytes, takesGzip, true, endpoint);
  }

  boolean isWrite() {
    return !method.equals("GET") && role != Role.READ;
  }

  boolean takes(String parameter) {
    for (String known : parameters) {
      if (known.endsWith("*")
          ? parameter.regionMatches(0, known, 0, known.length() - 1)
          : parameter.equals(known)) {
        return true;
      }
    }
    return false;
  }
}
