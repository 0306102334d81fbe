package dev.tally.settings;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.deser.std.FromStringDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializerBase;
import java.time.Duration;
import java.util.List;

/** Durations as settings spell them: {@code 500ms}, {@code 36h}. */
final class DurationText {
  private record Unit(String suffix, long millis) {}

  private static final List<Unit> UNITS =
      List.of(
          new Unit("d", 86_400_000),
          new Unit("h", 3_600_000),
          new Unit("m", 60_000),
          new Unit("s", 1_000),
          new Unit("ms", 1));

  private DurationText() {}

  static Duration parse(String text) {
    for (Unit unit : UNITS) {
      if (text.strip().matches("\\d{1,11} ?" + unit.suffix)) {
        return Duration.ofMillis(Long.parseLong(text.replaceAll("\\D", "")) * unit.millis);
      }
    }
    throw new IllegalArgumentException("Not a duration");
  }

  static String format(Duration duration) {
    long millis = duration.toMillis();
    Unit unit = UNITS.stream().filter(u -> millis % u.millis == 0).findFirst().orElseThrow();
    return millis / unit.millis + unit.suffix;
  }

  static SimpleModule module() {
    return new SimpleModule()
        .addSerializer(
            new ToStringSerializerBase(Duration.class) {
              @Override
              public String valueToString(Object value) {
                return format((Duration) value);
              }
            })
        .addDeserializer(
            Duration.class,
            new FromStringDeserializer<Duration>(Duration.class) {
              @Override
              protected Duration _deserialize(String text, DeserializationContext context) {
                return parse(text);
              }
            });
  }
}
