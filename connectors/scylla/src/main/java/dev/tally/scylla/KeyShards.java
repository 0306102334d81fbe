package dev.tally.scylla;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32;

/** How the key index spreads a counter's period over partitions. It is part of schema version 1. */
final class KeyShards {
  /** Keeps partitions under Scylla's 100,000-row warning up to 12 million keys in a period. */
  static final int COUNT = 128;

  private KeyShards() {}

  static int of(String key) {
    CRC32 checksum = new CRC32();
    checksum.update(key.getBytes(UTF_8));
    return (int) (checksum.getValue() % COUNT);
  }
}
