package dev.tally.cli.client;

import static java.net.http.HttpRequest.BodyPublishers.noBody;
import static java.net.http.HttpRequest.BodyPublishers.ofByteArray;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Calls Tally's HTTP service. A failure is an {@link IOException} with a message for the user. */
public final class ServiceClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);

  /** A request that had no effect. After any other failure, it may have had one. */
  public static final class NotDone extends IOException {
    private final boolean temporary;

    NotDone(String message, boolean temporary) {
      super(message);
      this.temporary = temporary;
    }

    public boolean isTemporary() {
      return temporary;
    }
  }

  private final HttpClient http;
  private final URI base;
  private final @Nullable String token;

  public ServiceClient(URI base, @Nullable String token, @Nullable SSLContext trust) {
    this.base = base;
    this.token = token;
    HttpClient.Builder client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    http = (trust == null ? client : client.sslContext(trust)).build();
  }

  /** Text as one segment of a path, or as the value of a parameter. */
  public static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public JsonNode get(String path) throws IOException, InterruptedException {
    return call("GET", path, null);
  }

  /** The answer, or a missing node if it has no content. */
  public JsonNode call(String method, String path, @Nullable JsonNode body)
      throws IOException, InterruptedException {
    return body == null
        ? read(send(request(path).method(method, noBody()).build()))
        : call(method, path, "application/json", body.toString().getBytes(UTF_8));
  }

  public JsonNode call(String method, String path, String contentType, byte[] body)
      throws IOException, InterruptedException {
    var request = request(path).header("Content-Type", contentType);
    return read(send(request.method(method, ofByteArray(body)).build()));
  }

  private HttpRequest.Builder request(String path) {
    var request = HttpRequest.newBuilder(URI.create(base + path)).timeout(ANSWER_TIMEOUT);
    return token == null ? request : request.header("Authorization", "Bearer " + token);
  }

  private HttpResponse<byte[]> send(HttpRequest request) throws IOException, InterruptedException {
    try {
      return http.send(request, HttpResponse.BodyHandlers.ofByteArray());
    } catch (ConnectException e) {
      throw new NotDone(
          "Cannot connect to " + base + ". Is Tally running? Name it with --url or TALLY_URL.",
          true);
    } catch (SSLHandshakeException e) {
      String why = String.valueOf(ExceptionUtils.getRootCause(e).getMessage());
      throw new NotDone(
          "Cannot trust %s: %s. If a private authority signed its certificate, name that with --ca-file or TALLY_CA_FILE."
              .formatted(base, Terminal.safe(why.replaceAll("\\.$", ""))),
          false);
    } catch (HttpTimeoutException e) {
      throw new IOException(base + " did not answer in time.", e);
    } catch (IOException e) {
      throw new IOException(
          "The request to " + base + " failed: " + Terminal.safe(String.valueOf(e.getMessage())),
          e);
    }
  }

  private JsonNode read(HttpResponse<byte[]> response) throws IOException {
    int status = response.statusCode();
    JsonNode answer;
    try {
      answer = Json.MAPPER.readTree(response.body());
    } catch (IOException notJson) {
      answer = MissingNode.getInstance();
    }
    if (status == 204 || (status / 100 == 2 && answer.isObject())) {
      return answer;
    }
    if (!answer.hasNonNull("detail")) {
      throw new IOException(base + " answered HTTP " + status + ", and not as Tally does.");
    }
    String detail =
        status == 401 && token == null
            ? "The service needs a token. Set TALLY_TOKEN."
            : Terminal.safe(answer.get("detail").asText());
    boolean overloaded = answer.path("code").asText().equals("overloaded");
    throw status / 100 == 4 || overloaded
        ? new NotDone(detail, overloaded)
        : new IOException(detail);
  }
}
