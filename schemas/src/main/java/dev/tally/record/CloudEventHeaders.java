package dev.tally.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tally.event.EventDecoder;
import dev.tally.event.RejectCode;
import dev.tally.json.Json;
import dev.tally.json.Utf8;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The headers of a CloudEvent in binary mode, whose body or value is its data.
 *
 * @param attributes by their names, which have no prefix
 * @param contentType empty if there is none
 */
public record CloudEventHeaders(SortedMap<String, String> attributes, String contentType) {
  private static final int PREFIX_CHARS = "ce_".length();
  private static final Pattern ATTRIBUTE = Pattern.compile("(?!data$)[a-z0-9]+");
  private static final String CONTENT_TYPE = "datacontenttype";

  private static final JsonFactory JSON =
      Json.sharedParsers(EventDecoder.MAX_DEPTH, EventDecoder.MAX_BYTES);

  /**
   * Null unless these are such headers. Kafka's start with {@code ce_}, and HTTP's with {@code
   * ce-}, which bridges pass on as they are.
   *
   * @param text gives a header's value from its bytes
   */
  public static @Nullable CloudEventHeaders find(
      List<NamedBytes> headers, Function<byte[], String> text) {
    if (!hasAttribute(headers)) {
      return null;
    }
    SortedMap<String, String> attributes = new TreeMap<>();
    String contentType = "";
    for (NamedBytes header : headers) {
      String name = header.name().toLowerCase(Locale.ROOT);
      byte[] value = header.value();
      if (value == null || value.length == 0) {
        continue;
      }
      if (name.equals("content-type")) {
        contentType = new String(value, UTF_8);
      } else if (isPrefixed(name) && ATTRIBUTE.matcher(name.substring(PREFIX_CHARS)).matches()) {
        attributes.put(name.substring(PREFIX_CHARS), text.apply(value));
      }
    }
    String asAttribute = Objects.requireNonNullElse(attributes.remove(CONTENT_TYPE), "");
    CloudEventHeaders found =
        new CloudEventHeaders(attributes, contentType.isEmpty() ? asAttribute : contentType);
    boolean binary =
        (attributes.containsKey("specversion") || attributes.containsKey("type"))
            && !found.mediaType().startsWith("application/cloudevents");
    return binary ? found : null;
  }

  /**
   * Those of a Kafka record. A byte that is not UTF-8 becomes half a character, which no id or key
   * may have.
   */
  public static @Nullable CloudEventHeaders find(List<NamedBytes> headers) {
    return find(
        headers,
        value ->
            Objects.requireNonNullElseGet(
                Utf8.text(value), () -> new String(value, UTF_8).replace('\ufffd', '\udc00')));
  }

  static boolean hasAttribute(List<NamedBytes> headers) {
    for (int i = 0; i < headers.size(); i++) {
      if (isPrefixed(headers.get(i).name())) {
        return true;
      }
    }
    return false;
  }

  private static boolean isPrefixed(String name) {
    return name.regionMatches(true, 0, "ce_", 0, PREFIX_CHARS)
        || name.regionMatches(true, 0, "ce-", 0, PREFIX_CHARS);
  }

  /** The content type without its parameters, in lower case. */
  public String mediaType() {
    return contentType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
  }

  /** The event in structured form. */
  public byte[] toStructured(byte[] data, JsonOutput output) throws UnreadableRecord {
    if (data.length > EventDecoder.MAX_BYTES) {
      throw new UnreadableRecord(RejectCode.TOO_LARGE, "The event is over 1 MiB");
    }
    byte[] bare =
        Utf8.start(data) == 0 ? data : Arrays.copyOfRange(data, Utf8.start(data), data.length);
    String text = Utf8.text(bare);
    boolean isJson = text != null && isOneJsonValue(text);
    String type = mediaType();
    boolean meantAsJson =
        bare.length > 0
            && (type.endsWith("/json")
                || type.endsWith("+json")
                || (type.isEmpty() && bare[0] == '{'));
    if (meantAsJson && !isJson) {
      throw UnreadableRecord.malformed("The event's data is not one UTF-8 JSON value");
    }
    return output.of(
        json -> {
          json.writeStartObject();
          for (Map.Entry<String, String> attribute : attributes.entrySet()) {
            json.writeStringField(attribute.getKey(), attribute.getValue());
          }
          if (!contentType.isEmpty()) {
            json.writeStringField(CONTENT_TYPE, contentType);
          }
          if (isJson) {
            json.writeFieldName("data");
            json.writeRawValue(text);
          } else if (text != null && !text.isEmpty() && type.startsWith("text/")) {
            json.writeStringField("data", text);
          } else if (bare.length > 0) {
            json.writeBinaryField("data_base64", data);
          }
          json.writeEndObject();
        });
  }

  /** Some producers send the structured form with these headers too. It has then the same id. */
  boolean repeatsThoseOf(byte[] value) {
    String text = new String(value, Utf8.start(value), value.length - Utf8.start(value), UTF_8);
    if (!text.contains("specversion")) {
      return false;
    }
    boolean hasVersion = false;
    String id = null;
    try (JsonParser parser = JSON.createParser(text)) {
      parser.nextToken();
      for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
        parser.nextToken();
        hasVersion |= name.equals("specversion");
        id = name.equals("id") ? parser.getValueAsString() : id;
        parser.skipChildren();
      }
    } catch (IOException notJson) {
      return false;
    }
    return hasVersion && Objects.equals(id, attributes.getOrDefault("id", id));
  }

  private static boolean isOneJsonValue(String text) throws UnreadableRecord {
    try (JsonParser parser = JSON.createParser(text)) {
      return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
    } catch (StreamConstraintsException e) {
      throw new UnreadableRecord(
          RejectCode.TOO_LARGE, "The event is nested over " + EventDecoder.MAX_DEPTH + " deep");
    } catch (IOException notJson) {
      return false;
    }
  }
}
