package dev.tally.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.text.Normalizer;

/** How keys are spelled: the job's rules, repeated so as to depend on none of its code. */
final class KeyText {
  private static final int MAX_BYTES = 1_024;

  private KeyText() {}

  static String part(Object part) {
    String text = requireNonNull(part, "A part of the key is null.").toString();
    if (part instanceof Double || part instanceof Float || part instanceof BigDecimal) {
      BigDecimal number = new BigDecimal(text).stripTrailingZeros();
      if (Math.abs((long) number.scale()) > MAX_BYTES) {
        throw new IllegalArgumentException("A part of the key has over " + MAX_BYTES + " digits.");
      }
      return number.toPlainString();
    }
    if (text.isEmpty()) {
      throw new IllegalArgumentException("A part of the key is empty.");
    }
    return Normalizer.normalize(text, Normalizer.Form.NFC).replace("%", "%25").replace(":", "%3A");
  }

  static void check(String key) {
    if (key.isEmpty() || key.getBytes(UTF_8).length > MAX_BYTES) {
      throw new IllegalArgumentException("A key must have from 1 to " + MAX_BYTES + " bytes.");
    }
    if (key.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE)) {
      throw new IllegalArgumentException("The key has half a surrogate pair.");
    }
  }

  /** The key as a JSON string. */
  static String json(String key) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < key.length(); i++) {
      char c = key.charAt(i);
      if (c < ' ' || c == '"' || c == '\\') {
        json.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }
}
