package dev.tally.files;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One reading of a file, row by row. */
interface Rows extends Closeable {
  /** A row, and the line on which it starts. */
  record Row(long line, ObjectNode fields) {}

  /** Null at the end. */
  @Nullable Row next() throws IOException, BrokenRow;
}
