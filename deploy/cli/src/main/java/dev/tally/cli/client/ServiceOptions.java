package dev.tally.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.cli.ConfigOption;
import dev.tally.settings.PemFile;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import java.io.PrintWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** How a client command finds the service, and how it prints the answer. */
public final class ServiceOptions {
  private static final int REPLACEMENT_CHARACTER = 0xfffd;
  private static final String FINAL = "This is final: the period is closed.";

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The service. By default TALLY_URL, or else http://127.0.0.1:8080.")
  private @Nullable String url;

  @Option(
      names = "--ca-file",
      paramLabel = "FILE",
      description =
          "For https, the PEM certificates to trust in place of the JDK's. By default TALLY_CA_FILE.")
  private @Nullable String caFile;

  @Option(names = "--json", description = "Print the service's whole answer, as JSON.")
  private boolean json;

  @Mixin private final ConfigOption config = new ConfigOption();

  public ServiceClient client() {
    refuseGarbledArguments();
    String token = System.getenv().getOrDefault("TALLY_TOKEN", "").strip();
    if (token.chars().anyMatch(c -> c < ' ' || c > '~')) {
      throw wrongUsage("TALLY_TOKEN has a character that no header can carry.");
    }
    String trusted = caFile != null ? caFile : System.getenv().getOrDefault("TALLY_CA_FILE", "");
    PemFile authorities = new PemFile(caFile != null ? "--ca-file" : "TALLY_CA_FILE", trusted);
    return new ServiceClient(
        base(),
        token.isEmpty() ? null : token,
        trusted.isEmpty() ? null : PemFile.trusting(authorities));
  }

  /** Prints the answer as JSON if that was asked for, and otherwise as these lines. */
  void print(JsonNode answer, Supplier<List<String>> lines) {
    PrintWriter out = command.commandLine().getOut();
    (json ? List.of(Terminal.json(answer)) : lines.get()).forEach(out::println);
  }

  /** As {@link #print}, for lines that hold text from a file or an event. */
  public void printEscaped(JsonNode answer, List<String> lines) {
    print(answer, () -> lines.stream().map(Terminal::safe).toList());
  }

  /** Tells the user something on standard error, where it does not mix with the answer. */
  public void note(String line) {
    command.commandLine().getErr().println(Terminal.safe(line));
  }

  /** Passes on what the service has to say about a query. */
  void printNotes(JsonNode answer) {
    answer.path("notes").forEach(sentence -> note(sentence.asText()));
    if (answer.path("final").asBoolean()) {
      note(FINAL);
    }
  }

  /** The same for an answer in CSV. */
  void printNotes(HttpHeaders headers) {
    headers.allValues("Tally-Notes").forEach(this::note);
    if (headers.allValues("Tally-Final").contains("true")) {
      note(FINAL);
    }
  }

  boolean printsJson() {
    return json;
  }

  /** A key that the JVM could not decode would be answered, with another key's value. */
  private void refuseGarbledArguments() {
    List<String> words = command.commandLine().getParseResult().originalArgs();
    if (!"UTF-8".equals(System.getProperty("sun.jnu.encoding"))
        && words.stream().anyMatch(word -> word.indexOf(REPLACEMENT_CHARACTER) >= 0)) {
      throw wrongUsage("An argument cannot be read in this locale. Set LC_ALL to a UTF-8 one.");
    }
  }

  private URI base() {
    String given = url != null ? url : System.getenv().getOrDefault("TALLY_URL", "");
    String text = url == null && given.isEmpty() ? fromSettings() : given;
    try {
      URI base = new URI((text.contains("://") ? text : "http://" + text).replaceAll("/+$", ""));
      if (List.of("http", "https").contains(String.valueOf(base.getScheme()))
          && base.getHost() != null
          && base.getPort() <= 0xffff
          && base.getRawUserInfo() == null
          && base.getRawQuery() == null
          && base.getRawFragment() == null) {
        return base;
      }
    } catch (URISyntaxException e) {
      // Refused below, without an echo: a URL can hold a password.
    }
    throw wrongUsage(
        (url != null ? "--url" : "TALLY_URL") + " must look like http://127.0.0.1:8080.");
  }

  private String fromSettings() {
    Settings.Http http = SettingsLoader.load(config.file().orElse(null), System.getenv()).http();
    String host = List.of("0.0.0.0", "::").contains(http.host()) ? "127.0.0.1" : http.host();
    String scheme = http.certificateFile() == null ? "http://" : "https://";
    return scheme + (host.contains(":") ? "[" + host + "]" : host) + ":" + http.port();
  }

  private ParameterException wrongUsage(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
