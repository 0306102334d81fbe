package dev.tally.files;

import dev.tally.event.Times;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a time as people, spreadsheets and logs write it. */
final class TimeSpelling {
  private static final int MAX_CHARS = 100;
  private static final LocalDateTime SERIAL_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);

  /** As Unix times these would lie before 1971 or centuries ahead, or on a few days of 1976. */
  private static final Pattern SERIAL = Pattern.compile("\\d{5}(?:[.,]\\d+)?");

  private static final Pattern COMPACT =
      Pattern.compile(
          "((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)(?:[T _-]?(\\d\\d)(\\d\\d)(\\d\\d)?(Z|[+-]\\d{4})?)?");
  private static final Pattern ROUNDED = Pattern.compile("\\d(?:[.,]\\d{0,6})?[eE]\\+?\\d+");
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?:^|[\\s,:_]+|(?<=\\d)t)(?<hour>\\d{1,2})(?:(?:[:h]|(?<=\\s\\d{1,2})\\.(?=\\d\\d(?:\\.\\d\\d)?(?:$|\\s[ap])))(?<minute>\\d\\d)"
              + "(?:[:.](?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?|(?=\\s?[ap]\\.?m\\b))"
              + "\\s?(?:(?<half>[ap])\\.?\\s?m\\b\\.?)?"
              + "\\s?(?:(?:utc|gmt)?(?<offset>[+-]\\d{1,2}(?::?\\d\\d)?))?");
  private static final Pattern ZONE_REMARK =
      Pattern.compile("\\s?(?:\\([^()]*\\)|\\[[^\\[\\]]*])$");
  private static final Pattern WORD = Pattern.compile("\\d+|[\\p{L}&&[^年月日]]+|[^\\s,./年月日-]");
  private static final Set<String> FILLERS =
      Set.of("at", "of", "de", "um", "uhr", "st", "nd", "rd", "th", "er", "tues", "thur", "thurs");

  /** Only abbreviations with one meaning. CST, IST and BST each have several. */
  private static final Map<String, Integer> ZONE_HOURS =
      Map.ofEntries(
          Map.entry("z", 0),
          Map.entry("utc", 0),
          Map.entry("gmt", 0),
          Map.entry("cet", 1),
          Map.entry("cest", 2),
          Map.entry("est", -5),
          Map.entry("edt", -4),
          Map.entry("cdt", -5),
          Map.entry("mst", -7),
          Map.entry("mdt", -6),
          Map.entry("pst", -8),
          Map.entry("pdt", -7),
          Map.entry("jst", 9));

  /** Loading locales is slow, and most files need none. */
  private static final class Calendar {
    static final Map<String, Integer> MONTHS = new HashMap<>(Map.of("sept", 9, "mrz", 3, "mär", 3));
    static final Set<String> WEEKDAYS = new HashSet<>();

    static {
      for (String language : List.of("en", "de", "fr", "es", "it", "pt", "nl")) {
        Locale locale = Locale.forLanguageTag(language);
        for (TextStyle style : List.of(TextStyle.FULL, TextStyle.SHORT)) {
          for (Month month : Month.values()) {
            MONTHS.putIfAbsent(bare(month.getDisplayName(style, locale)), month.getValue());
          }
          for (DayOfWeek day : DayOfWeek.values()) {
            WEEKDAYS.add(bare(day.getDisplayName(style, locale)));
          }
        }
      }
    }

    private Calendar() {}

    private static String bare(String name) {
      return name.toLowerCase(Locale.ROOT).replace(".", "");
    }
  }

  private TimeSpelling() {}

  /** The time if it is a number, or is spelled as events spell it. Otherwise null. */
  static @Nullable Instant standard(String text, ZoneId zone) {
    if (text.length() >= 10 && text.charAt(4) == '-') {
      return Times.parse(text, zone);
    }
    if (text.length() > MAX_CHARS || ROUNDED.matcher(text).matches()) {
      return null;
    }
    if (SERIAL.matcher(text).matches()) {
      BigDecimal seconds =
          new BigDecimal(text.replace(',', '.')).multiply(BigDecimal.valueOf(86_400));
      return SERIAL_ZERO
          .plusSeconds(seconds.setScale(0, RoundingMode.HALF_UP).longValue())
          .atZone(zone)
          .toInstant();
    }
    Matcher compact = COMPACT.matcher(text);
    if (compact.matches()) {
      return Times.parse(
          "%s-%s-%sT%s:%s:%s%s"
              .formatted(
                  compact.group(1),
                  compact.group(2),
                  compact.group(3),
                  Objects.toString(compact.group(4), "00"),
                  Objects.toString(compact.group(5), "00"),
                  Objects.toString(compact.group(6), "00"),
                  Objects.toString(compact.group(7), "")),
          zone);
    }
    return Times.parse(text, zone);
  }

  /** The time under each order that makes it one. Where no order matters, all give the same. */
  static Map<DateOrder, Instant> readings(String text, ZoneId zone) {
    Instant standard = standard(text, zone);
    if (standard != null) {
      return underEveryOrder(standard);
    }
    try {
      return text.length() > MAX_CHARS ? Map.of() : spelledOut(text, zone);
    } catch (DateTimeException | NumberFormatException unreadable) {
      return Map.of();
    }
  }

  private static Map<DateOrder, Instant> spelledOut(String text, ZoneId given) {
    String rest = Normalizer.normalize(text, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    LocalTime time = LocalTime.MIDNIGHT;
    ZoneId zone = null;
    Matcher clock = CLOCK.matcher(rest);
    if (clock.find()) {
      time = timeOfDay(clock);
      rest = rest.substring(0, clock.start()) + " " + rest.substring(clock.end());
      if (clock.group("offset") != null) {
        zone = ZoneOffset.of(clock.group("offset").replaceFirst("^([+-])(\\d:?\\d\\d)$", "$10$2"));
        rest = ZONE_REMARK.matcher(rest).replaceFirst("");
      }
    }
    List<String> numbers = new ArrayList<>();
    Integer month = null;
    for (Matcher words = WORD.matcher(rest); words.find(); ) {
      String word = words.group();
      if (Character.isDigit(word.charAt(0))) {
        numbers.add(word);
      } else if (ZONE_HOURS.containsKey(word)) {
        zone = zone == null ? ZoneOffset.ofHours(ZONE_HOURS.get(word)) : zone;
      } else if (Calendar.MONTHS.containsKey(word) && (month == null || month == 3)) {
        // The later one wins over "mar", which is also Tuesday in French, Spanish and Italian.
        month = Calendar.MONTHS.get(word);
      } else if (!FILLERS.contains(word) && !Calendar.WEEKDAYS.contains(word)) {
        return Map.of();
      }
    }
    Map<DateOrder, Instant> readings = new EnumMap<>(DateOrder.class);
    for (Map.Entry<DateOrder, LocalDate> date : dates(numbers, month).entrySet()) {
      readings.put(
          date.getKey(),
          date.getValue().atTime(time).atZone(zone == null ? given : zone).toInstant());
    }
    return readings;
  }

  private static Map<DateOrder, LocalDate> dates(List<String> numbers, @Nullable Integer month) {
    if (numbers.size() != (month == null ? 3 : 2)) {
      return Map.of();
    }
    String first = numbers.get(0);
    String last = numbers.get(numbers.size() - 1);
    String middle = month == null ? numbers.get(1) : month.toString();
    if (first.length() == 4 || month != null) {
      LocalDate date = first.length() == 4 ? date(first, middle, last) : date(last, middle, first);
      return date == null ? Map.of() : underEveryOrder(date);
    }
    Map<DateOrder, LocalDate> dates = new EnumMap<>(DateOrder.class);
    dates.compute(DateOrder.DMY, (order, none) -> date(last, middle, first));
    dates.compute(DateOrder.MDY, (order, none) -> date(last, first, middle));
    dates.compute(DateOrder.YMD, (order, none) -> date(first, middle, last));
    return dates;
  }

  private static @Nullable LocalDate date(String year, String month, String day) {
    if ((year.length() != 2 && year.length() != 4) || month.length() > 2 || day.length() > 2) {
      return null;
    }
    int y = Integer.parseInt(year);
    int m = Integer.parseInt(month);
    int d = Integer.parseInt(day);
    y += year.length() == 4 ? 0 : y < 70 ? 2000 : 1900;
    return m >= 1 && m <= 12 && YearMonth.of(y, m).isValidDay(d) ? LocalDate.of(y, m, d) : null;
  }

  private static LocalTime timeOfDay(Matcher clock) {
    int hour = Integer.parseInt(clock.group("hour"));
    String half = clock.group("half");
    if (half != null && hour <= 12) {
      hour = hour % 12 + (half.equals("p") ? 12 : 0);
    } else if ("a".equals(half)) {
      throw new DateTimeException("an afternoon hour marked AM");
    }
    return LocalTime.of(
        hour,
        Integer.parseInt(Objects.toString(clock.group("minute"), "0")),
        Integer.parseInt(Objects.toString(clock.group("second"), "0")),
        Integer.parseInt(
            (Objects.toString(clock.group("fraction"), "") + "000000000").substring(0, 9)));
  }

  private static <T> Map<DateOrder, T> underEveryOrder(T value) {
    return Map.of(DateOrder.DMY, value, DateOrder.MDY, value, DateOrder.YMD, value);
  }
}
