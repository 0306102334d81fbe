package dev.tally.cli.client;

import static java.net.http.HttpRequest.BodyPublishers.noBody;
import static java.net.http.HttpRequest.BodyPublishers.ofByteArray;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Calls Tally's HTTP service. A failure is an {@link IOException} with a message for the user. */
public final class ServiceClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(60);
  private static final int MAX_PROBLEM_BYTES = 1 << 20;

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

  /** The status tells a 202, which is not done yet, from a 200. */
  record Answer(int status, JsonNode body) {}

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

  /** The members as a URL's parameters. An array repeats its name. */
  static String parameters(ObjectNode query) {
    StringJoiner parameters = new StringJoiner("&");
    for (Map.Entry<String, JsonNode> given : query.properties()) {
      for (JsonNode value :
          given.getValue().isArray() ? given.getValue() : List.of(given.getValue())) {
        String text = value.isBigDecimal() ? value.decimalValue().toPlainString() : value.asText();
        parameters.add(escape(given.getKey()) + "=" + escape(text));
      }
    }
    return parameters.toString();
  }

  public JsonNode get(String path) throws IOException, InterruptedException {
    return call("GET", path, null);
  }

  /** The answer, or a missing node if it has no content. */
  public JsonNode call(String method, String path, @Nullable JsonNode body)
      throws IOException, InterruptedException {
    return body == null
        ? exchange(request(path).method(method, noBody()), ANSWER_TIMEOUT).body()
        : call(method, path, "application/json", body.toString().getBytes(UTF_8));
  }

  public JsonNode call(String method, String path, String contentType, byte[] body)
      throws IOException, InterruptedException {
    var request = request(path).header("Content-Type", contentType);
    return exchange(request.method(method, ofByteArray(body)), ANSWER_TIMEOUT).body();
  }

  /** For a route that may take longer than most. */
  Answer post(String path, JsonNode body, Duration timeout)
      throws IOException, InterruptedException {
    var request = request(path).header("Content-Type", "application/json");
    return exchange(request.POST(ofByteArray(Json.bytes(body))), timeout);
  }

  /** An answer of any size, with no limit on its time. The caller reads and closes its body. */
  HttpResponse<InputStream> download(String path, String contentType)
      throws IOException, InterruptedException {
    HttpResponse<InputStream> response = send(request(path), BodyHandlers.ofInputStream());
    if (response.statusCode() == 200
        && response.headers().firstValue("Content-Type").orElse("").startsWith(contentType)) {
      return response;
    }
    try (InputStream body = response.body()) {
      throw refusal(response.statusCode(), parse(body.readNBytes(MAX_PROBLEM_BYTES)));
    }
  }

  private Answer exchange(HttpRequest.Builder request, Duration timeout)
      throws IOException, InterruptedException {
    HttpResponse<byte[]> response = send(request.timeout(timeout), BodyHandlers.ofByteArray());
    int status = response.statusCode();
    JsonNode answer = parse(response.body());
    if (status == 204 || (status / 100 == 2 && answer.isObject())) {
      return new Answer(status, answer);
    }
    throw refusal(status, answer);
  }

  private HttpRequest.Builder request(String path) {
    var request = HttpRequest.newBuilder(URI.create(base + path));
    return token == null ? request : request.header("Authorization", "Bearer " + token);
  }

  private <T> HttpResponse<T> send(HttpRequest.Builder request, BodyHandler<T> body)
      throws IOException, InterruptedException {
    try {
      return http.send(request.build(), body);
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

  private static JsonNode parse(byte[] body) {
    try {
      return Json.MAPPER.readTree(body);
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }

  private IOException refusal(int status, JsonNode answer) {
    if (!answer.hasNonNull("detail")) {
      return new IOException(base + " answered HTTP " + status + ", and not as Tally does.");
    }
    String detail =
        status == 401 && token == null
            ? "The service needs a token. Set TALLY_TOKEN."
            : Terminal.safe(answer.get("detail").asText());
    boolean overloaded = answer.path("code").asText().equals("overloaded");
    return status / 100 == 4 || overloaded
        ? new NotDone(detail, overloaded)
        : new IOException(detail);
  }
}
