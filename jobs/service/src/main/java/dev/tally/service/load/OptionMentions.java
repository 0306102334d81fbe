package dev.tally.service.load;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.files.SendOption;
import dev.tally.json.Json;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Cuts a message of the reader at the flags that it names, so that the page can name its controls
 * there. Users' text is left alone: it is the file's name at the start, or it is in quotes.
 */
final class OptionMentions {
  private static final Map<String, SendOption> BY_FLAG =
      Stream.of(SendOption.values()).collect(Collectors.toMap(SendOption::flag, option -> option));

  /** A quote does not escape those in it, so it runs to the last one before the next opens. */
  private static final String QUOTED =
      "\"(?:[^\"\\n]|(?<![\\s(])\"){0,100}(?<![\\s(])\"|\"[^\"\\n]{0,100}\"";

  private static final Pattern QUOTE_OR_FLAG =
      Pattern.compile("(?<![^\\s(])(?:" + QUOTED + "|(--[a-z]+(?:-[a-z]+)?)(?![\\w-]))");

  /** What the reader writes after a flag as its value. */
  private static final Map<SendOption, Pattern> VALUES =
      Map.of(
          SendOption.DATE_ORDER, after("dmy|mdy|ymd"),
          SendOption.DECIMAL_MARK, after("point|comma"),
          SendOption.ENCODING, after("(?:utf|windows)-\\w+"),
          SendOption.TIME_FIELD, after("date,time|date|time|" + QUOTED),
          SendOption.ZONE_FIELD, after(QUOTED),
          SendOption.WHOLE_NUMBERS, after(QUOTED),
          SendOption.ID_FIELD, after(".+,OTHER(?=\\. )"));

  /** The value has a part to fill in, or was cut short. */
  private static final Pattern EXAMPLE = Pattern.compile("DATE,.*|.*(,START|,OTHER|…)");

  private OptionMentions() {}

  /** Strings and mentions, as {@code FileText} in the contract. */
  static ArrayNode split(String message, String fileName) {
    ArrayNode pieces = Json.MAPPER.createArrayNode();
    Matcher found = QUOTE_OR_FLAG.matcher(message);
    int copied = 0;
    int from = message.startsWith(fileName + ": ") ? fileName.length() : 0;
    while (found.find(from)) {
      from = found.end();
      SendOption option = found.group(1) == null ? null : BY_FLAG.get(found.group(1));
      if (option != null) {
        addText(pieces, message.substring(copied, found.start()));
        ObjectNode mention = mention(option);
        from = readValue(option, message, from, mention);
        pieces.add(mention);
        copied = from;
      }
    }
    addText(pieces, message.substring(copied));
    return pieces;
  }

  static ObjectNode mention(SendOption option) {
    return Json.object().put("option", option.parameter());
  }

  /** Gives where the text goes on. */
  private static int readValue(SendOption option, String message, int from, ObjectNode mention) {
    Pattern form = VALUES.get(option);
    Matcher value = form == null ? null : form.matcher(message).region(from, message.length());
    if (value == null || !value.lookingAt()) {
      return from;
    }
    String written = value.group(1);
    boolean quoted = written.startsWith("\"") && written.endsWith("\"");
    String text = quoted ? written.substring(1, written.length() - 1) : written;
    boolean guess = option == SendOption.ENCODING && text.startsWith("windows");
    mention.put(guess || EXAMPLE.matcher(text).matches() ? "example" : "value", text);
    return value.end();
  }

  private static void addText(ArrayNode pieces, String text) {
    if (!text.isEmpty()) {
      pieces.add(text);
    }
  }

  private static Pattern after(String value) {
    return Pattern.compile(" (" + value + ")(?!\\w)");
  }
}
