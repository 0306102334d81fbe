package dev.tally.event;

import static dev.tally.event.EventDecoder.MAX_DEPTH;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tally.counter.FieldValue;
import dev.tally.counter.FieldValue.Kind;
import dev.tally.event.OpenedEvent.Form;
import dev.tally.json.Json;
import dev.tally.json.RenewedParsers;
import dev.tally.json.Utf8;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the wanted fields of an event in one streaming pass, and skips the rest. The wanted paths
 * form a trie of member names, so the cost follows the event and not the number of counters.
 */
final class FieldReader {

  /** A path with more dots than this is tried only whole and fully nested, to bound the trie. */
  private static final int MAX_MIXED_DOTS = 5;

  private static final int TOP_LEVEL_RANK = 1_000;
  private static final int LAST_RANK = 2_000;
  private static final int IGNORED = -1;

  /** One wanted field, holding its value in the event read last. */
  final class Field {
    private final String path;
    private @Nullable FieldValue value;
    private long readIn = -1;
    private int rank;

    private Field(String path) {
      this.path = path;
    }

    String path() {
      return path;
    }

    FieldReader reader() {
      return FieldReader.this;
    }

    /** Null if the field is absent or null. */
    @Nullable FieldValue value() {
      return readIn == events ? value : null;
    }

    /** Null unless its value is an array. */
    @Nullable EventArray array() {
      FieldValue found = value();
      return found != null && found.elements() instanceof EventArray array ? array : null;
    }

    private void offer(FieldValue found, int foundRank) {
      if (foundRank != IGNORED && (readIn != events || foundRank <= rank)) {
        value = found;
        rank = foundRank;
        readIn = events;
      }
    }
  }

  private enum Level {
    TOP,
    DATA,
    /** In {@code data}, if that is the record's whole value. */
    VALUE
  }

  /** A place that can give a field its value. Of several in one event, the lowest rank wins. */
  private record PathNode(Field field, Level level, int depth) {
    int rankIn(Form form) {
      return switch (level) {
        case TOP -> TOP_LEVEL_RANK + depth;
        case DATA -> form.isRow() ? LAST_RANK + depth : depth;
        case VALUE -> form == Form.FROM_HEADERS ? LAST_RANK + depth : IGNORED;
      };
    }
  }

  /** A member that is wanted, or that leads to one. */
  final class Node {
    private final Map<String, Node> children = new HashMap<>();
    private final List<PathNode> places = new ArrayList<>();
    private @Nullable EncodedData encodes;

    private Node child(String name) {
      return children.computeIfAbsent(name, unused -> new Node());
    }

    /** Null if nothing in that member is wanted. */
    @Nullable Node member(String name) {
      return children.get(name);
    }

    boolean isWanted() {
      return !places.isEmpty();
    }

    /** Whether a string here may be an object's JSON. */
    boolean mayEncodeData() {
      return encodes != null;
    }

    void offer(FieldValue value) {
      for (int i = 0; i < places.size(); i++) {
        PathNode place = places.get(i);
        place.field.offer(value, place.rankIn(form));
      }
    }
  }

  private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
  private final CharBuffer discarded = CharBuffer.allocate(1_024);
  private final Node root = new Node();
  private final Node data = root.child("data");
  private final Map<String, Field> fields = new HashMap<>();

  private final RenewedParsers parsers = new RenewedParsers(MAX_DEPTH, EventDecoder.MAX_BYTES);

  private long events;
  private Form form = Form.PLAIN;
  private RowContext notes = RowContext.NONE;

  /** What is being walked: the event, or the JSON in its encoded data. */
  private byte[] walked = new byte[0];

  /** Where in that the parser's offsets count from. */
  private int walkedFrom;

  FieldReader() {
    for (EncodedData encoding : EncodedData.values()) {
      root.child(encoding.member()).encodes = encoding;
    }
  }

  /** A counter's field: looked up in {@code data}, then at the top level. */
  Field field(String path) {
    return fields.computeIfAbsent(
        path,
        unused -> {
          Field field = topLevel(path);
          place(data, path, field, Level.DATA, 0);
          return field;
        });
  }

  /** A field of the event itself, which {@code data} cannot override. */
  Field topLevel(String path) {
    Field field = new Field(path);
    place(root, path, field, Level.TOP, 0);
    return field;
  }

  /** A field that a source's settings name. Headers around the record's value do not hide it. */
  Field ofSource(String path) {
    Field field = topLevel(path);
    place(data, path, field, Level.VALUE, 0);
    return field;
  }

  private static void place(Node node, String path, Field field, Level level, int depth) {
    node.child(path).places.add(new PathNode(field, level, depth));
    boolean mixed = path.chars().filter(c -> c == '.').count() <= MAX_MIXED_DOTS;
    for (int dot = path.indexOf('.'); dot >= 0; dot = mixed ? path.indexOf('.', dot + 1) : -1) {
      place(node.child(path.substring(0, dot)), path.substring(dot + 1), field, level, depth + 1);
    }
  }

  /** Of the event read last. */
  RowContext notes() {
    return notes;
  }

  void read(OpenedEvent event) throws UnusableEvent {
    read(event.json(), event.form());
    notes = event.notes();
  }

  /** Begins an event, and returns the node of its object. No field has a value yet. */
  Node begin(Form eventForm) {
    notes = RowContext.NONE;
    events++;
    form = eventForm;
    return root;
  }

  /** Reads an event, after which each {@link Field} has its value. */
  void read(byte[] event, Form eventForm) throws UnusableEvent {
    begin(eventForm);
    if (event.length > EventDecoder.MAX_BYTES) {
      // Kafka's readers cut a value at twice the limit.
      String size = (event.length == 2 * EventDecoder.MAX_BYTES ? "at least " : "") + event.length;
      throw new UnusableEvent(
          RejectCode.TOO_LARGE, "The event is " + size + " bytes, and the limit is 1 MiB");
    }
    requireUtf8(event);
    int start = Utf8.start(event);
    walked = event;
    walkedFrom = start;
    parsers.begin(event);
    try (JsonParser parser = parsers.current().createParser(event, start, event.length - start)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw malformed("The event is not a JSON object");
      }
      walk(parser, root);
      if (parser.nextToken() != null) {
        throw malformed("More follows the event's JSON object. Send one event in each record");
      }
    } catch (StreamConstraintsException e) {
      throw new UnusableEvent(
          RejectCode.TOO_LARGE, "The event is nested over " + MAX_DEPTH + " deep");
    } catch (IOException e) {
      throw malformed("The event is not valid UTF-8 JSON" + cause(e));
    }
  }

  /**
   * Reads the element that an array's parser is at as if it were an event. Only an object has
   * fields.
   *
   * @return the element itself, or null for a null
   */
  @Nullable FieldValue readElement(EventArray in, JsonParser parser) throws IOException {
    events++;
    walked = in.json();
    walkedFrom = in.start();
    JsonToken token = parser.currentToken();
    FieldValue itself =
        token == JsonToken.VALUE_NULL
            ? null
            : token == JsonToken.START_ARRAY ? array(parser) : scalar(parser, token);
    if (parser.hasToken(JsonToken.START_OBJECT)) {
      walk(parser, root);
    } else {
      parser.skipChildren();
    }
    return itself;
  }

  /** After this no field has a value. */
  void forget() {
    events++;
  }

  /** The parser lets overlong forms and encoded surrogates through. */
  private void requireUtf8(byte[] event) throws UnusableEvent {
    if (Utf8.isAscii(event)) {
      return;
    }
    ByteBuffer bytes = ByteBuffer.wrap(event);
    CoderResult result;
    utf8.reset();
    do {
      result = utf8.decode(bytes, discarded.clear(), true);
    } while (result.isOverflow());
    if (result.isError()) {
      throw malformed("The event is not valid UTF-8 at byte " + bytes.position());
    }
  }

  private void walk(JsonParser parser, Node object) throws IOException {
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      JsonToken token = parser.nextToken();
      Node member = object.member(name);
      if (member != null && member.isWanted() && token != JsonToken.VALUE_NULL) {
        member.offer(token == JsonToken.START_ARRAY ? array(parser) : scalar(parser, token));
      }
      if (member != null && token == JsonToken.START_OBJECT) {
        walk(parser, member);
      } else if (member != null && member.encodes != null && token == JsonToken.VALUE_STRING) {
        walkEncoded(member.encodes, parser);
      } else {
        parser.skipChildren();
      }
    }
  }

  private void walkEncoded(EncodedData encoding, JsonParser outer) throws IOException {
    byte[] object =
        data.children.isEmpty() ? null : encoding.objectIn(outer.getText(), parsers.current());
    if (object == null) {
      return;
    }
    byte[] event = walked;
    int start = walkedFrom;
    walked = object;
    walkedFrom = 0;
    try (JsonParser parser = parsers.current().createParser(object)) {
      parser.nextToken();
      walk(parser, data);
    }
    walked = event;
    walkedFrom = start;
  }

  private FieldValue array(JsonParser parser) {
    int start = walkedFrom + (int) parser.currentTokenLocation().getByteOffset();
    return new FieldValue(Kind.STRUCTURE, "", new EventArray(parsers.current(), walked, start));
  }

  /** The value that a parser is at. Of an object or an array, only that it is one. */
  static FieldValue scalar(JsonParser parser, JsonToken token) throws IOException {
    if (token.isStructStart()) {
      return FieldValue.STRUCTURE;
    }
    Kind kind = token.isNumeric() ? Kind.NUMBER : token.isBoolean() ? Kind.BOOLEAN : Kind.STRING;
    return new FieldValue(kind, parser.getText());
  }

  private static String cause(IOException e) {
    if (!(e instanceof JsonProcessingException fault) || fault.getLocation() == null) {
      return "";
    }
    return " near byte " + fault.getLocation().getByteOffset() + ": " + Json.fault(fault);
  }

  private static UnusableEvent malformed(String reason) {
    return new UnusableEvent(RejectCode.MALFORMED_EVENT, reason);
  }
}
