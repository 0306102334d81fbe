package dev.tally.it.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The project's own files, by their paths from its root. */
final class Checkout {
  static final YAMLMapper YAML = new YAMLMapper();

  private Checkout() {}

  static Path path(String file) {
    return Path.of(System.getProperty("tally.checkout"), file);
  }

  static String text(String file) throws IOException {
    return Files.readString(path(file));
  }

  static JsonNode yaml(String file) throws IOException {
    return YAML.readTree(text(file));
  }

  /** The main sources of these modules, as one text. */
  static String code(String... modules) throws IOException {
    StringBuilder code = new StringBuilder();
    for (String module : modules) {
      try (Stream<Path> files = Files.walk(path(module + "/src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          code.append(Files.readString(file));
        }
      }
    }
    return code.toString();
  }

  /** The first group of every match. */
  static List<String> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
