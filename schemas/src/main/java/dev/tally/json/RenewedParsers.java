package dev.tally.json;

import com.fasterxml.jackson.core.JsonFactory;

/**
 * The {@link Json#utf8Parsers} of one thread. They are renewed now and then, or each very long name
 * would stay in their table of names.
 */
public final class RenewedParsers {
  private static final int DOCUMENTS_AT_THE_LIMIT = 16;

  private final long bytesToRenewal;
  private JsonFactory parsers;
  private long bytesRead;

  public RenewedParsers(int maxDepth, int maxBytes) {
    parsers = Json.utf8Parsers(maxDepth, maxBytes);
    bytesToRenewal = (long) DOCUMENTS_AT_THE_LIMIT * maxBytes;
  }

  /** Call it once for each document. */
  public void begin(byte[] document) {
    bytesRead += document.length;
    if (bytesRead > bytesToRenewal) {
      bytesRead = 0;
      parsers = parsers.copy();
    }
  }

  public JsonFactory current() {
    return parsers;
  }
}
