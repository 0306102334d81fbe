package dev.tally.settings;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Writes settings as a file that {@link SettingsLoader} reads back to an equal value. */
public final class SettingsWriter {
  private SettingsWriter() {}

  /** The text holds the secrets in the clear. */
  public static String toYaml(Settings settings) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    options.setDefaultScalarStyle(DumperOptions.ScalarStyle.DOUBLE_QUOTED);
    options.setSplitLines(false);
    return new Yaml(options).dump(plain(settings));
  }

  private static Object plain(Object value) {
    if (value instanceof Settings.Auth auth) {
      return auth.none() ? "none" : Map.of("tokens", plain(auth.tokens()));
    }
    if (value instanceof List<?> items) {
      return items.stream().map(SettingsWriter::plain).toList();
    }
    Map<Object, Object> members = new LinkedHashMap<>();
    if (value instanceof Map<?, ?> entries) {
      entries.forEach((name, entry) -> members.put(name, plain(entry)));
    } else if (value instanceof Record record && !(value instanceof Secret)) {
      for (Component component : Component.of(record)) {
        if (component.value() != null) {
          members.put(component.name(), plain(component.value()));
        }
      }
    } else {
      return YamlInput.escape(Scalars.format(value));
    }
    return members;
  }
}
