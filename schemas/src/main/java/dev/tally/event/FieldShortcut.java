package dev.tally.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.Base64Variant;
import com.fasterxml.jackson.core.base.GeneratorBase;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.tally.counter.FieldValue;
import dev.tally.counter.FieldValue.Kind;
import dev.tally.event.FieldReader.Node;
import dev.tally.event.OpenedEvent.Form;
import dev.tally.json.JsonContent;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for a generator of JSON, and gives a {@link FieldReader} what it would have parsed from
 * that. It judges nothing: at a fault, where the JSON could pass a limit, or at a wanted value that
 * is read from its JSON later, it gives up, and the caller takes the long way. Not thread-safe.
 */
final class FieldShortcut extends GeneratorBase {
  /** JSON spells no character or byte in more. */
  private static final int MOST_BYTES_A_CHAR = 6;

  /** For a number of up to 64 bits, or for quotes, and for what separates two values. */
  private static final int MOST_BYTES_A_TOKEN = 32;

  /** A topic's events are mostly alike, and a try that fails is work lost. */
  private static final int PASSES_AFTER_GIVING_UP = 64;

  private static final class GivenUp extends IOException {}

  private final FieldReader reader;

  /** The objects and arrays that are open, with null for those in which nothing is wanted. */
  private final @Nullable Node[] open = new Node[EventDecoder.MAX_DEPTH];

  private int depth;

  /** Where the next value goes, if it is wanted or leads to something that is. */
  private @Nullable Node next;

  private long mostBytes;
  private int passesLeft;

  FieldShortcut(FieldReader reader) {
    super(0, null, (IOContext) null);
    this.reader = reader;
  }

  /** Whether the reader has now read the event. If not, its fields are not to be used. */
  boolean read(JsonContent event) {
    if (passesLeft > 0) {
      passesLeft--;
      return false;
    }
    next = reader.begin(Form.PLAIN);
    depth = 0;
    mostBytes = 0;
    try {
      event.writeTo(this);
      return true;
    } catch (IOException givenUpOrUnreadable) {
      passesLeft = PASSES_AFTER_GIVING_UP;
      return false;
    }
  }

  @Override
  public void writeStartObject() throws IOException {
    Node object = next;
    push(object);
    if (object != null) {
      object.offer(FieldValue.STRUCTURE);
    }
  }

  @Override
  public void writeStartArray() throws IOException {
    if (take(0) != null) {
      throw new GivenUp();
    }
    push(null);
  }

  @Override
  public void writeEndObject() {
    depth--;
  }

  @Override
  public void writeEndArray() {
    depth--;
  }

  @Override
  public void writeFieldName(String name) throws IOException {
    spend(name.length());
    Node object = open[depth - 1];
    next = object == null ? null : object.member(name);
  }

  @Override
  public void writeString(String text) throws IOException {
    Node wanted = takeText(text.length());
    if (wanted != null) {
      wanted.offer(new FieldValue(Kind.STRING, text));
    }
  }

  @Override
  public void writeString(char[] text, int from, int length) throws IOException {
    writeString(new String(text, from, length));
  }

  @Override
  public void writeUTF8String(byte[] text, int from, int length) throws IOException {
    Node wanted = takeText(length);
    if (wanted != null) {
      wanted.offer(new FieldValue(Kind.STRING, new String(text, from, length, UTF_8)));
    }
  }

  @Override
  public void writeBinary(Base64Variant base64, byte[] bytes, int from, int length)
      throws IOException {
    Node wanted = takeText(length);
    if (wanted != null) {
      wanted.offer(
          new FieldValue(
              Kind.STRING, base64.encode(Arrays.copyOfRange(bytes, from, from + length))));
    }
  }

  @Override
  public void writeNumber(int number) throws IOException {
    writeNumber((long) number);
  }

  @Override
  public void writeNumber(long number) throws IOException {
    Node wanted = take(0);
    if (wanted != null) {
      wanted.offer(new FieldValue(Kind.NUMBER, Long.toString(number)));
    }
  }

  @Override
  public void writeNumber(double number) throws IOException {
    if (!Double.isFinite(number)) {
      writeString(Double.toString(number));
      return;
    }
    Node wanted = take(0);
    if (wanted != null) {
      wanted.offer(new FieldValue(Kind.NUMBER, NumberOutput.toString(number, true)));
    }
  }

  @Override
  public void writeNumber(float number) throws IOException {
    if (!Float.isFinite(number)) {
      writeString(Float.toString(number));
      return;
    }
    Node wanted = take(0);
    if (wanted != null) {
      wanted.offer(new FieldValue(Kind.NUMBER, NumberOutput.toString(number, true)));
    }
  }

  @Override
  public void writeNumber(BigInteger number) throws IOException {
    writeNumber(number.toString());
  }

  @Override
  public void writeNumber(BigDecimal number) throws IOException {
    Node wanted = take(number.precision());
    if (wanted != null) {
      wanted.offer(new FieldValue(Kind.NUMBER, number.toString()));
    }
  }

  @Override
  public void writeNumber(String number) throws IOException {
    Node wanted = take(number.length());
    if (wanted != null) {
      wanted.offer(new FieldValue(Kind.NUMBER, number));
    }
  }

  @Override
  public void writeBoolean(boolean value) throws IOException {
    Node wanted = take(0);
    if (wanted != null) {
      wanted.offer(new FieldValue(Kind.BOOLEAN, Boolean.toString(value)));
    }
  }

  @Override
  public void writeNull() throws IOException {
    take(0);
  }

  @Override
  public void writeRaw(String json) throws IOException {
    throw new GivenUp();
  }

  @Override
  public void writeRaw(String json, int from, int length) throws IOException {
    throw new GivenUp();
  }

  @Override
  public void writeRaw(char[] json, int from, int length) throws IOException {
    throw new GivenUp();
  }

  @Override
  public void writeRaw(char json) throws IOException {
    throw new GivenUp();
  }

  @Override
  public void writeRawUTF8String(byte[] escaped, int from, int length) throws IOException {
    throw new GivenUp();
  }

  @Override
  public void flush() {}

  @Override
  protected void _releaseBuffers() {}

  @Override
  protected void _verifyValueWrite(String what) {}

  private void push(@Nullable Node structure) throws IOException {
    spend(0);
    if (depth == open.length) {
      throw new GivenUp();
    }
    open[depth++] = structure;
    next = null;
  }

  private @Nullable Node takeText(int chars) throws IOException {
    if (next != null && next.mayEncodeData()) {
      throw new GivenUp();
    }
    return take(chars);
  }

  /** Passes a value that is no object, and returns its place if it is wanted. */
  private @Nullable Node take(int chars) throws IOException {
    spend(chars);
    if (depth == 0) {
      throw new GivenUp();
    }
    Node member = next;
    next = null;
    return member != null && member.isWanted() ? member : null;
  }

  private void spend(int chars) throws IOException {
    mostBytes += MOST_BYTES_A_TOKEN + (long) MOST_BYTES_A_CHAR * chars;
    if (mostBytes > EventDecoder.MAX_BYTES) {
      throw new GivenUp();
    }
  }
}
