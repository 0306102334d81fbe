package dev.tally.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/**
 * How the typed values of other formats are written in JSON, so that each keeps its meaning. Times
 * become text, since the size of a bare number would be taken for its unit.
 */
public final class ExactValues {
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  /** Turning a number's bytes into digits is quadratic. These hold over 1,000 digits. */
  private static final int MAX_DECIMAL_BYTES = 512;

  private static final long END_OF_9999 = Instant.parse("+10000-01-01T00:00:00Z").getEpochSecond();
  private static final byte[] BLANK_INSTANT = "0000-00-00T00:00:00.000000000Z".getBytes(UTF_8);

  private ExactValues() {}

  /** The time that lies so many units after 1970, where a second has {@code perSecond} of them. */
  public static void writeTime(long units, long perSecond, JsonGenerator json) throws IOException {
    writeInstant(
        Math.floorDiv(units, perSecond),
        (int) (Math.floorMod(units, perSecond) * (NANOS_PER_SECOND / perSecond)),
        json);
  }

  /** One beyond every calendar, as a database's "infinity" is, stays a number. */
  public static void writeInstant(long second, int nanos, JsonGenerator json) throws IOException {
    if (second >= 0 && second < END_OF_9999 && nanos >= 0 && nanos < NANOS_PER_SECOND) {
      writeUsualInstant(second, nanos, json);
      return;
    }
    try {
      json.writeString(Instant.ofEpochSecond(second, nanos).toString());
    } catch (DateTimeException | ArithmeticException beyond) {
      json.writeNumber(second);
    }
  }

  /** The text of {@link Instant#toString}, which costs more than the rest of a record. */
  private static void writeUsualInstant(long second, int nanos, JsonGenerator json)
      throws IOException {
    LocalDateTime time = LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
    byte[] text = BLANK_INSTANT.clone();
    putDigits(time.getYear(), text, 4);
    putDigits(time.getMonthValue(), text, 7);
    putDigits(time.getDayOfMonth(), text, 10);
    putDigits(time.getHour(), text, 13);
    putDigits(time.getMinute(), text, 16);
    putDigits(time.getSecond(), text, 19);
    putDigits(nanos, text, 29);
    int end = nanos == 0 ? 19 : nanos % 1_000_000 == 0 ? 23 : nanos % 1_000 == 0 ? 26 : 29;
    text[end] = 'Z';
    json.writeUTF8String(text, 0, end + 1);
  }

  private static void putDigits(int number, byte[] text, int end) {
    for (int rest = number, at = end - 1; rest > 0; rest /= 10, at--) {
      text[at] = (byte) ('0' + rest % 10);
    }
  }

  public static void writeDate(int daysSince1970, JsonGenerator json) throws IOException {
    json.writeString(LocalDate.ofEpochDay(daysSince1970).toString());
  }

  /** {@code unscaled} is in two's complement, with its highest byte first. */
  public static void writeDecimal(byte[] unscaled, int scale, JsonGenerator json)
      throws IOException {
    if (unscaled.length > MAX_DECIMAL_BYTES) {
      throw new IOException("a decimal has over " + MAX_DECIMAL_BYTES + " bytes");
    }
    if (unscaled.length > Long.BYTES) {
      json.writeNumber(new BigDecimal(new BigInteger(unscaled), scale));
      return;
    }
    long small = unscaled.length > 0 && unscaled[0] < 0 ? -1 : 0;
    for (byte next : unscaled) {
      small = (small << Byte.SIZE) | (next & 0xff);
    }
    json.writeNumber(BigDecimal.valueOf(small, scale));
  }
}
