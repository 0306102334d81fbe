package dev.tally.record;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** Reads the records that were written with one schema. Thread-safe. */
public interface RecordSchema {
  /**
   * Writes a record as one JSON value. The generator throws once that is too large or too deep,
   * which is what bounds the work. It may have no stream behind it. If that one fails, the record
   * is written again to one that has.
   *
   * @param start where the record begins, after any schema id
   * @throws IOException if the bytes from there to the end are not exactly one record. Users see
   *     its message, after "The record cannot be read: "
   */
  void writeJson(byte[] record, int start, JsonGenerator json) throws IOException;

  /** Stands for a schema that cannot be had, and refuses each of its records. */
  static RecordSchema refusing(String why) {
    return (record, start, json) -> {
      throw new IOException(why);
    };
  }
}
