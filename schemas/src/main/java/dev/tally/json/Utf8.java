package dev.tally.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the bytes of events and requests, which must be UTF-8. No byte is ever replaced. */
public final class Utf8 {
  private static final byte[] MARK = "\ufeff".getBytes(UTF_8);

  private Utf8() {}

  /** The text, or null if the bytes are not UTF-8. */
  public static @Nullable String text(byte[] bytes) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return null;
    }
  }

  /** It runs for each event, so it takes eight bytes at a time. */
  public static boolean isAscii(byte[] bytes) {
    ByteBuffer rest = ByteBuffer.wrap(bytes);
    long signs = 0;
    while (rest.remaining() >= Long.BYTES) {
      signs |= rest.getLong();
    }
    while (rest.hasRemaining()) {
      signs |= rest.get();
    }
    return (signs & 0x8080808080808080L) == 0;
  }

  /** Where the text starts: after the byte order mark, if there is one. */
  public static int start(byte[] bytes) {
    int end = Math.min(bytes.length, MARK.length);
    return Arrays.equals(bytes, 0, end, MARK, 0, MARK.length) ? end : 0;
  }
}
