package dev.tally.record;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tally.event.EventDecoder;
import dev.tally.event.RejectCode;
import dev.tally.json.Json;
import dev.tally.json.JsonContent;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes one event at a time as JSON, and stops as soon as it passes an event's limits. Not
 * thread-safe.
 */
public final class JsonOutput {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .rootValueSeparator((String) null)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(EventDecoder.MAX_DEPTH).build())
          .build();

  private final CappedBytes written = new CappedBytes();

  /** Kept from event to event, unless a failure left it inside one. */
  private @Nullable JsonGenerator idle;

  public byte[] of(JsonContent content) throws UnreadableRecord {
    written.reset();
    try {
      JsonGenerator json = idle == null ? JSON.createGenerator(written) : idle;
      idle = null;
      content.writeTo(json);
      json.flush();
      idle = json;
      return written.toByteArray();
    } catch (OverTheCap e) {
      throw new UnreadableRecord(RejectCode.TOO_LARGE, "The record is over 1 MiB as JSON");
    } catch (StreamConstraintsException e) {
      throw new UnreadableRecord(
          RejectCode.TOO_LARGE, "The record is nested over " + EventDecoder.MAX_DEPTH + " deep");
    } catch (IOException e) {
      String cause =
          e instanceof JsonProcessingException fault ? Json.fault(fault) : e.getMessage();
      throw UnreadableRecord.malformed("The record cannot be read: " + cause);
    }
  }

  /** Whether a generator of this class threw it, because the event passed a limit. */
  public static boolean isOverLimit(IOException e) {
    return e instanceof OverTheCap || e instanceof StreamConstraintsException;
  }

  private static final class OverTheCap extends IOException {}

  /** Unlike the JDK's stream of bytes, it takes no lock at each call. */
  private static final class CappedBytes extends OutputStream {
    private byte[] bytes = new byte[1 << 10];
    private int size;

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] more, int from, int length) throws IOException {
      if (length > EventDecoder.MAX_BYTES - size) {
        throw new OverTheCap();
      }
      if (length > bytes.length - size) {
        bytes = Arrays.copyOf(bytes, Math.max(size + length, 2 * bytes.length));
      }
      System.arraycopy(more, from, bytes, size, length);
      size += length;
    }

    void reset() {
      size = 0;
    }

    byte[] toByteArray() {
      return Arrays.copyOf(bytes, size);
    }
  }
}
