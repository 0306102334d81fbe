package dev.tally.files;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Closeable;
import java.io.IOException;

/** Writes events as UTF-8 JSON with one generator, as making one costs more than a short event. */
final class EventSerializer implements Closeable {
  private final ByteArrayBuilder buffer = new ByteArrayBuilder();
  private final SequenceWriter writer;

  EventSerializer() throws IOException {
    writer = JsonRows.JSON.writer().withRootValueSeparator("").writeValues(buffer);
  }

  byte[] bytes(ObjectNode event) throws IOException {
    buffer.reset();
    writer.write(event).flush();
    return buffer.toByteArray();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }
}
