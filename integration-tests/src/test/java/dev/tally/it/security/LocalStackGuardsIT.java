package dev.tally.it.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.it.Stack;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a web page could send to the local stack's two web ports. */
@Tag(Stack.TAG)
class LocalStackGuardsIT {
  @ParameterizedTest
  @CsvSource({"http, /v1/counters", "flink, /jobs", "flink, /"})
  void aForeignHostIsRefused(String child, String path) throws IOException {
    assertThat(status(child, "GET " + path, "Host: localhost:1", "")).isEqualTo(200);
    assertThat(status(child, "GET " + path, "Host: localhost.example:1", "")).isEqualTo(403);
  }

  @Test
  void flinkAnswersOnlyItsOwnPages() throws IOException {
    String headers = "Host: 127.0.0.1:1\r\nOrigin: ";
    assertThat(status("flink", "GET /jobs", headers + "http://127.0.0.1:1", "")).isEqualTo(200);
    assertThat(status("flink", "GET /jobs", headers + "http://page.example", "")).isEqualTo(403);
  }

  @Test
  void flinkTakesNoJob() throws IOException {
    String headers = "Host: localhost\r\nContent-Type: multipart/form-data; boundary=part";
    String form =
        """
        --part\r
        Content-Disposition: form-data; name="jar"; filename="job.jar"\r
        \r
        not a jar\r
        --part--\r
        """;
    assertThat(status("flink", "POST /jobs", headers, form)).isEqualTo(403);
    assertThat(status("flink", "POST /jars/upload", headers, form)).isBetween(400, 404);
  }

  /** By hand, since the JDK's client will not send a Host of the caller's choice. */
  private static int status(String child, String line, String headers, String body)
      throws IOException {
    int port = URI.create(Stack.shared().endpoints().required(child).asText()).getPort();
    String request =
        line
            + " HTTP/1.1\r\n"
            + headers
            + "\r\nContent-Length: "
            + body.length()
            + "\r\n\r\n"
            + body;
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(60_000);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      var answer = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      return Integer.parseInt(answer.readLine().substring(9, 12));
    }
  }
}
