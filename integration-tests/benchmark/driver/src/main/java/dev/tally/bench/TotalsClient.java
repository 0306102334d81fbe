package dev.tally.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.bench.Outcomes.CallOutcome;
import dev.tally.bench.Outcomes.Fate;
import dev.tally.json.Json;
import dev.tally.stack.Loopback;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Asks a reader on loopback for answers that fold many keys, and checks each. A call blocks its
 * thread, and throws if an answer is refused, broken off or wrong. Thread-safe.
 */
record TotalsClient(int port) {
  private static final int PATIENCE_MILLIS = 120_000;
  private static final int TOP_KEYS = 100;
  private static final String HEADER = "customer,product,value";

  /** What came of an export. Its times count from the request. */
  record Export(int rows, double firstRowSeconds, double seconds) {
    double keysPerSecond() {
      return rows / seconds;
    }
  }

  /** Each customer's totals by product, one request at a time. The checks are off the clock. */
  Outcomes byProduct(UsageMonth month, int[] customers) throws IOException {
    List<CallOutcome> outcomes = new ArrayList<>();
    long began = System.nanoTime();
    for (int customer : customers) {
      String target =
          "/v1/totals?%s&dim.customer=%s&groupBy=product"
              .formatted(month.query(), month.history.customer(customer));
      long sent = System.nanoTime();
      byte[] answer = whole(target);
      outcomes.add(new CallOutcome(sent - began, System.nanoTime() - began, Fate.ANSWERED));
      month.checkCustomer(customer, Json.MAPPER.readTree(answer));
    }
    return new Outcomes(outcomes);
  }

  /** Ranks all of a counter's keys, and returns how many that was in a second. */
  double top(UsageMonth month) throws IOException {
    long began = System.nanoTime();
    byte[] body = whole("/v1/top?" + month.query() + "&limit=" + TOP_KEYS);
    double seconds = (System.nanoTime() - began) / 1e9;
    JsonNode answer = Json.MAPPER.readTree(body);
    List<String> ranked = new ArrayList<>();
    for (JsonNode key : answer.path("keys")) {
      ranked.add(key.path("key").asText() + "=" + key.path("value").asText());
    }
    int keys = month.history.keys();
    List<String> largest = month.largest(TOP_KEYS);
    if (!ranked.equals(largest) || answer.path("candidates").asInt() != keys) {
      throw new IllegalStateException(
          "A reader gave wrong top keys. The true ones of %d are %s, and it said: %s"
              .formatted(keys, largest, answer));
    }
    return keys / seconds;
  }

  Export export(UsageMonth month) throws IOException {
    return export(month, () -> true);
  }

  /** Reads every key's total as CSV, and hangs up at the first row that is no longer wanted. */
  Export export(UsageMonth month, BooleanSupplier isWanted) throws IOException {
    UsageMonth.RowCheck check = month.allRows();
    long began = System.nanoTime();
    HttpURLConnection request =
        get("/v1/totals?" + month.query() + "&groupBy=customer,product&format=csv");
    try {
      BufferedReader lines =
          new BufferedReader(new InputStreamReader(request.getInputStream(), UTF_8));
      String header = lines.readLine();
      if (!HEADER.equals(header)) {
        throw new IllegalStateException("An export has the header " + header + ".");
      }
      String line = lines.readLine();
      double firstRowSeconds = (System.nanoTime() - began) / 1e9;
      int rows = 0;
      for (; line != null && isWanted.getAsBoolean(); line = lines.readLine()) {
        String[] cells = line.split(",", -1);
        if (cells.length != 3) {
          throw new IllegalStateException("An export has the row " + line + ".");
        }
        check.row(cells[0], cells[1], cells[2]);
        rows++;
      }
      double seconds = (System.nanoTime() - began) / 1e9;
      if (line == null) {
        check.end();
      }
      return new Export(rows, firstRowSeconds, seconds);
    } finally {
      request.disconnect();
    }
  }

  /** Leaves the connection open for the next request. */
  private byte[] whole(String target) throws IOException {
    try (InputStream body = get(target).getInputStream()) {
      return body.readAllBytes();
    }
  }

  private HttpURLConnection get(String target) throws IOException {
    URI address = URI.create("http://" + Loopback.HOST + ":" + port + target);
    HttpURLConnection request = (HttpURLConnection) address.toURL().openConnection(Proxy.NO_PROXY);
    request.setReadTimeout(PATIENCE_MILLIS);
    request.setRequestProperty("Accept", "*/*");
    int status = request.getResponseCode();
    if (status != HttpURLConnection.HTTP_OK) {
      try (InputStream problem = request.getErrorStream()) {
        throw new IllegalStateException(
            "A reader answered %s with %d: %s"
                .formatted(
                    target,
                    status,
                    problem == null ? "" : new String(problem.readAllBytes(), UTF_8)));
      }
    }
    return request;
  }
}
