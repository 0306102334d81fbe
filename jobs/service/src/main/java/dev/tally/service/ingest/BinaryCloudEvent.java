package dev.tally.service.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tally.event.EventDecoder;
import dev.tally.event.RejectCode;
import dev.tally.json.Utf8;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** CloudEvents' binary mode: the attributes are {@code ce-} headers, and the body is the data. */
final class BinaryCloudEvent {
  private static final String PREFIX = "ce-";
  private static final Pattern ATTRIBUTE =
      Pattern.compile(PREFIX + "(?!data$|datacontenttype$)[a-z0-9]+");

  private BinaryCloudEvent() {}

  /** {@code headers} gives a header's value, or an empty string. */
  static boolean isOne(UnaryOperator<String> headers) {
    return !(headers.apply("ce-specversion").isEmpty() && headers.apply("ce-type").isEmpty())
        && !mediaType(headers).startsWith("application/cloudevents");
  }

  static byte[] toStructured(
      UnaryOperator<String> headers, Collection<String> headerNames, byte[] data) {
    List<String> attributes =
        headerNames.stream()
            .map(name -> name.toLowerCase(Locale.ROOT))
            .filter(ATTRIBUTE.asMatchPredicate())
            .distinct()
            .sorted()
            .toList();
    ByteArrayOutputStream event = new ByteArrayOutputStream();
    try (JsonGenerator json = EventBody.JSON.createGenerator(event)) {
      json.writeStartObject();
      for (String name : attributes) {
        String value = headers.apply(name);
        if (!value.isEmpty()) {
          json.writeStringField(name.substring(PREFIX.length()), decode(value));
        }
      }
      if (!headers.apply("Content-Type").isEmpty()) {
        json.writeStringField("datacontenttype", headers.apply("Content-Type"));
      }
      if (data.length > 0) {
        writeData(json, data, mediaType(headers));
      }
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return event.toByteArray();
  }

  private static void writeData(JsonGenerator json, byte[] data, String type) throws IOException {
    if (data.length > EventDecoder.MAX_BYTES) {
      throw EventBody.refusal(0, RejectCode.TOO_LARGE, "The event is over 1 MiB");
    }
    String text = Utf8.text(data);
    if (text != null && isOneJsonValue(data)) {
      json.writeFieldName("data");
      json.writeRawValue(text);
    } else if (type.endsWith("/json") || type.endsWith("+json")) {
      throw EventBody.refusal(
          0, RejectCode.MALFORMED_EVENT, "The event's data is not one UTF-8 JSON value");
    } else if (text != null && type.startsWith("text/")) {
      json.writeStringField("data", text);
    } else {
      json.writeBinaryField("data_base64", data);
    }
  }

  private static boolean isOneJsonValue(byte[] data) {
    try (JsonParser parser = EventBody.JSON.copy().createParser(data)) {
      return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
    } catch (StreamConstraintsException e) {
      throw EventBody.refusal(0, RejectCode.TOO_LARGE, "The event is nested over 64 deep");
    } catch (IOException notJson) {
      return false;
    }
  }

  /** The specification percent-encodes UTF-8. Some SDKs send it bare, or send Latin-1. */
  private static String decode(String header) {
    String bytes;
    try {
      bytes = URLDecoder.decode(header.replace("+", "%2B"), ISO_8859_1);
    } catch (IllegalArgumentException barePercent) {
      bytes = header;
    }
    return Objects.requireNonNullElse(Utf8.text(bytes.getBytes(ISO_8859_1)), header);
  }

  private static String mediaType(UnaryOperator<String> headers) {
    return headers.apply("Content-Type").split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
  }
}
