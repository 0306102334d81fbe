package dev.tally.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;

/** Writes one JSON value. */
public interface JsonContent {
  void writeTo(JsonGenerator json) throws IOException;
}
