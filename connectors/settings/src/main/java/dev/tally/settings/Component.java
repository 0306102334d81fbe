package dev.tally.settings;

import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One component of a settings record. Reading, writing and the variables all derive from these. */
record Component(String name, Type type, @Nullable Object value) {

  static List<Component> of(Record record) {
    return Arrays.stream(record.getClass().getRecordComponents())
        .map(c -> new Component(c.getName(), c.getGenericType(), valueOf(c, record)))
        .toList();
  }

  /** Every setting that a user can give, with its default, by a path like {@code http.port}. */
  static Map<String, Component> settings() {
    Map<String, Component> settings = new LinkedHashMap<>();
    for (Component section : of(Settings.DEFAULTS)) {
      if (section.value instanceof Record members) {
        of(members).forEach(setting -> settings.put(section.name + "." + setting.name, setting));
      } else {
        settings.put(section.name, section);
      }
    }
    settings.remove(SettingRules.AUTH_NONE);
    return settings;
  }

  /** A record of the same class as {@code like}. */
  static Record construct(Record like, List<@Nullable Object> values) {
    Class<?>[] types =
        Arrays.stream(like.getClass().getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      return like.getClass().getConstructor(types).newInstance(values.toArray());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static @Nullable Object valueOf(RecordComponent component, Record record) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
