package dev.tally.cli.client;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tally.json.InvalidInput;
import dev.tally.json.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.io.IOUtils;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads counters from JSON or YAML: one, a list, several documents, or the API's own list. */
final class CounterFile {
  static final int MAX_BYTES = 8 << 20;

  private static final ObjectReader JSON =
      Json.MAPPER
          .reader()
          .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .with(JsonReadFeature.ALLOW_JAVA_COMMENTS)
          .with(JsonReadFeature.ALLOW_TRAILING_COMMA);

  private CounterFile() {}

  /** The counters, not yet validated. Throws {@link InvalidInput}. */
  static List<JsonNode> read(String name, InputStream in) throws IOException {
    List<JsonNode> counters = new ArrayList<>();
    for (JsonNode document : documents(name, text(name, in))) {
      JsonNode content =
          document.size() == 1 && document.has("counters") ? document.get("counters") : document;
      if (content.isArray()) {
        content.forEach(counters::add);
      } else if (!content.isNull()) {
        counters.add(content);
      }
    }
    if (counters.isEmpty()) {
      throw new InvalidInput(name, "holds no counters");
    }
    return counters;
  }

  private static String text(String name, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new InvalidInput(name, "is over 8 MiB");
    }
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      return IOUtils.toString(reader);
    } catch (CharacterCodingException e) {
      throw new InvalidInput(name, "is not UTF-8 or UTF-16 text. Save it as UTF-8");
    }
  }

  /** JSON is tried first under any name, since YAML refuses its tabs. */
  static List<JsonNode> documents(String name, String text) throws IOException {
    try (JsonParser parser = JSON.createParser(text)) {
      List<JsonNode> documents = new ArrayList<>();
      while (parser.nextToken() != null) {
        documents.add(JSON.readTree(parser));
      }
      return documents;
    } catch (JsonProcessingException e) {
      if (name.toLowerCase(Locale.ROOT).matches(".*\\.(nd)?json[lc]?")) {
        JsonLocation at = e.getLocation();
        throw new InvalidInput(
            at == null ? name : name + ": line " + at.getLineNr() + ", column " + at.getColumnNr(),
            "is not valid JSON: " + Json.fault(e));
      }
    } catch (NumberFormatException e) {
      throw new InvalidInput(name, "holds a number that is too large");
    }
    try {
      return CounterYaml.documents(text);
    } catch (InvalidInput e) {
      throw new InvalidInput(name, e.getMessage());
    }
  }
}
