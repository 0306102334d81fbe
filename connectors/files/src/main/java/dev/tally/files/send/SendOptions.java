package dev.tally.files.send;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.files.CountedFields;
import dev.tally.files.DateOrder;
import dev.tally.files.DecimalMark;
import dev.tally.files.ReadOptions;
import dev.tally.files.SendOption;
import dev.tally.files.WrongOption;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of a send as the user gave them. {@link ReadOptions} says what they mean.
 *
 * @param counter the one counter to feed
 */
public record SendOptions(
    @Nullable String type,
    @Nullable String timeField,
    @Nullable String idField,
    boolean firstWins,
    @Nullable String source,
    String zone,
    @Nullable String zoneField,
    List<String> wholeNumbers,
    @Nullable String sheet,
    @Nullable String counter,
    boolean amend,
    @Nullable DateOrder dateOrder,
    @Nullable DecimalMark decimalMark,
    @Nullable String encoding,
    boolean skipBroken) {

  /** Refuses a wrong value, which needs no service and no file. */
  public void check() throws WrongOption {
    requireFilled(SendOption.TYPE, type);
    requireFilled(SendOption.TIME_FIELD, timeField);
    requireFilled(SendOption.ID_FIELD, idField);
    requireFilled(SendOption.SOURCE, source);
    requireFilled(SendOption.ZONE_FIELD, zoneField);
    requireFilled(SendOption.SHEET, sheet);
    for (String fields : wholeNumbers) {
      requireFilled(SendOption.WHOLE_NUMBERS, fields);
    }
    zoneId();
    charset();
    requireFilled(SendOption.COUNTER, counter);
  }

  ReadOptions toRead(CountedFields fields) throws WrongOption {
    return new ReadOptions(
        type,
        timeField,
        idField,
        zoneId(),
        dateOrder,
        decimalMark,
        charset(),
        fields,
        skipBroken,
        amend,
        source,
        sheet,
        zoneField,
        wholeNumbers,
        firstWins);
  }

  private static void requireFilled(SendOption option, @Nullable String value) throws WrongOption {
    if (value != null && value.isBlank()) {
      throw new WrongOption(option, option.flag() + " cannot be empty.");
    }
  }

  private ZoneId zoneId() throws WrongOption {
    try {
      return ZoneId.of(zone);
    } catch (DateTimeException e) {
      throw new WrongOption(
          SendOption.ZONE,
          "--zone: " + quote(zone) + " is not an IANA time zone, like Europe/Oslo.");
    }
  }

  private @Nullable Charset charset() throws WrongOption {
    try {
      return encoding == null ? null : Charset.forName(encoding);
    } catch (IllegalArgumentException e) {
      String name = quote(String.valueOf(encoding));
      throw new WrongOption(
          SendOption.ENCODING, "--encoding: " + name + " is not an encoding, like windows-1251.");
    }
  }
}
