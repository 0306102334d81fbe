package dev.tally.files;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One reading of a file, row by row. */
interface RowReader extends Closeable {
  /** A row, and the line on which it starts. */
  record FileRow(long line, ObjectNode fields) {}

  /** Null at the end. */
  @Nullable FileRow next() throws IOException, BrokenRow;
}
