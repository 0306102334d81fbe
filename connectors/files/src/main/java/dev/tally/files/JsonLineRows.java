package dev.tally.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON Lines, read a line at a time, so that a broken line spoils no other. */
final class JsonLineRows implements RowReader {
  private final BoundedText text;
  private final BufferedReader lines;
  private long number;

  JsonLineRows(BoundedText text) {
    this.text = text;
    lines = new BufferedReader(text);
  }

  /** Whether the first line is one whole object, and the next starts another. */
  static boolean fits(String sample) throws IOException {
    List<String> top =
        sample.lines().map(String::strip).filter(line -> !isBlank(line)).limit(2).toList();
    if (top.size() < 2 || !top.stream().allMatch(line -> line.startsWith("{"))) {
      return false;
    }
    try (JsonParser parser = parser(top.get(0))) {
      return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
    } catch (JsonProcessingException notWhole) {
      return false;
    }
  }

  @Override
  public @Nullable FileRow next() throws IOException, BrokenRow {
    String line;
    do {
      text.rowStartsAt(++number);
      line = lines.readLine();
      if (line == null) {
        return null;
      }
      line = line.trim();
    } while (isBlank(line));
    try (JsonParser parser = parser(line)) {
      JsonNode value = JsonRows.JSON.readTree(parser);
      if (parser.nextToken() != null) {
        throw new BrokenRow(number, "More follows the line's JSON value.");
      }
      return JsonRows.row(number, value);
    } catch (JsonProcessingException | NumberFormatException e) {
      throw new BrokenRow(number, JsonRows.describe(e));
    }
  }

  private static JsonParser parser(String line) throws IOException {
    return JsonRows.JSON.createParser(
        line.endsWith(",") ? line.substring(0, line.length() - 1) : line);
  }

  private static boolean isBlank(String line) {
    return line.isBlank() || line.startsWith("//");
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
