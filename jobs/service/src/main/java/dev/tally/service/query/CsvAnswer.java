package dev.tally.service.query;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.bucket.Figure;
import dev.tally.counter.Counter;
import dev.tally.json.InvalidInput;
import dev.tally.service.http.Reply;
import dev.tally.service.http.Request;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the routes that answer in CSV have in common. */
final class CsvAnswer {
  private static final Pattern WEIGHT = Pattern.compile(";\\s*q=([01](\\.[0-9]{0,3})?)");

  /** Spreadsheets pass over leading spaces, and some take the full-width signs too. */
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r\\n]|[\\s\\h]*+[-=+@－＝＋＠]");

  private CsvAnswer() {}

  static Reply reply(Counter counter, byte[] body, List<String> notes, boolean isFinal) {
    Reply reply =
        FinalMark.on(
            Reply.of(200, "text/csv; charset=utf-8", body)
                .withHeader(
                    "Content-Disposition", "attachment; filename=\"" + counter.name() + ".csv\""),
            isFinal);
    return notes.isEmpty() ? reply : reply.withHeader("Tally-Notes", String.join(" ", notes));
  }

  /** A user's text, which no spreadsheet will run. */
  static String text(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  static String time(long second, ZoneId zone) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
        Instant.ofEpochSecond(second).atZone(zone));
  }

  static String value(Figure figure) {
    return figure.value() == null ? "" : figure.value().toPlainString();
  }

  static boolean isWanted(Request request) {
    String format = request.parameter("format");
    if (format == null) {
      String accept = request.header("Accept").toLowerCase(Locale.ROOT);
      return weight(accept, "text/csv") > weight(accept, "application/json");
    }
    if (!format.equals("csv") && !format.equals("json")) {
      throw new InvalidInput("format", quote(format) + " is not one of json, csv");
    }
    return format.equals("csv");
  }

  /** How much an {@code Accept} header wants a media type that it names, or 0. */
  private static double weight(String accept, String type) {
    for (String range : accept.split(",", -1)) {
      if (range.split(";", 2)[0].strip().equals(type)) {
        Matcher weight = WEIGHT.matcher(range);
        return weight.find() ? Double.parseDouble(weight.group(1)) : 1;
      }
    }
    return 0;
  }
}
