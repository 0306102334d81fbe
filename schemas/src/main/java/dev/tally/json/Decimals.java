package dev.tally.json;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Reads numbers exactly, and refuses those whose size alone would cost time or memory. */
public final class Decimals {
  public static final int MAX_DIGITS = 38;

  /** Every whole number of this many digits fits in a long. */
  public static final int LONG_DIGITS = 18;

  /** Parsing is quadratic in the length, so longer text is never tried. */
  private static final int MAX_CHARS = 1_100;

  private Decimals() {}

  /** The number that the text spells, of any magnitude, or null if there is none. */
  public static @Nullable BigDecimal parse(String text) {
    BigDecimal usual = plain(text);
    if (usual != null) {
      return usual;
    }
    if (text.isEmpty() || text.length() > MAX_CHARS || text.charAt(0) > '9') {
      return null;
    }
    for (int i = 1; i < text.length(); i++) {
      // BigDecimal would read the digits of every script.
      if (text.charAt(i) > 'e') {
        return null;
      }
    }
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException notNumeric) {
      return null;
    }
  }

  /** Null unless it is a few digits, with or without a point among them, as most amounts are. */
  private static @Nullable BigDecimal plain(String text) {
    int length = text.length();
    if (length == 0 || length > LONG_DIGITS) {
      return null;
    }
    long unscaled = 0;
    int scale = 0;
    for (int i = 0; i < length; i++) {
      char digit = text.charAt(i);
      if (digit >= '0' && digit <= '9') {
        unscaled = unscaled * 10 + digit - '0';
      } else if (digit == '.' && scale == 0 && i < length - 1) {
        scale = length - 1 - i;
      } else {
        return null;
      }
    }
    return BigDecimal.valueOf(unscaled, scale);
  }

  /** The value of up to 18 plain digits, which is what most events hold. Otherwise -1. */
  public static long natural(String text) {
    if (text.isEmpty() || text.length() > LONG_DIGITS) {
      return -1;
    }
    long value = 0;
    for (int i = 0; i < text.length(); i++) {
      char digit = text.charAt(i);
      if (digit < '0' || digit > '9') {
        return -1;
      }
      value = value * 10 + digit - '0';
    }
    return value;
  }

  /** The same number with a scale from 0 to {@code digits}, or null if it has more on a side. */
  public static @Nullable BigDecimal within(BigDecimal number, int digits) {
    if (number.signum() == 0) {
      return BigDecimal.ZERO;
    }
    if ((long) number.precision() - number.scale() > digits) {
      return null;
    }
    BigDecimal trimmed = number.scale() > digits ? number.stripTrailingZeros() : number;
    if (trimmed.scale() > digits) {
      return null;
    }
    return trimmed.scale() < 0 ? trimmed.setScale(0) : trimmed;
  }

  /** One form for each number: no trailing zeros after the point, and no exponent. */
  public static BigDecimal canonical(BigDecimal number) {
    BigDecimal stripped = number.scale() > 0 ? number.stripTrailingZeros() : number;
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }

  /** Writes a number that an event or an expression gave, whose digits and scale are bounded. */
  public static void write(BigDecimal number, DataOutput out) throws IOException {
    byte[] digits = number.unscaledValue().toByteArray();
    out.writeByte(number.scale());
    out.writeByte(digits.length);
    out.write(digits);
  }

  public static BigDecimal read(DataInput in) throws IOException {
    int scale = in.readByte();
    byte[] digits = new byte[in.readUnsignedByte()];
    in.readFully(digits);
    return new BigDecimal(new BigInteger(digits), scale);
  }
}
