package dev.tally.it.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.tally.settings.InvalidSettings;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import dev.tally.settings.SettingsWriter;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The {@link Promises} of the settings: names, types, defaults, variables, and a file's meaning.
 */
final class SettingPromises {
  private static final YAMLMapper YAML = new YAMLMapper();

  private final List<String> lines = new ArrayList<>();
  private final JsonNode defaults = written(Settings.DEFAULTS);

  private SettingPromises() throws IOException {}

  /** Throws {@link InvalidSettings} if the sample does not load. */
  static List<String> given(Path sample) throws IOException {
    SettingPromises promises = new SettingPromises();
    for (RecordComponent group : Settings.class.getRecordComponents()) {
      if (!group.getType().isRecord()) {
        promises.setting(group.getName(), group.getType());
        continue;
      }
      for (RecordComponent setting : group.getType().getRecordComponents()) {
        promises.setting(group.getName() + "." + setting.getName(), setting.getType());
      }
    }
    promises.meaning("", written(SettingsLoader.load(sample, Map.of())));
    return promises.lines;
  }

  private void setting(String path, Class<?> type) throws IOException {
    if (path.equals("auth.none")) {
      boolean isRead = SettingsLoader.load(null, Map.of("TALLY_AUTH", "none")).auth().none();
      lines.add("auth: " + (isRead ? "accepts" : "ignores") + " none, also from TALLY_AUTH");
      return;
    }
    boolean holdsMany = type == List.class || type == Map.class;
    for (String kind : holdsMany ? List.of("a " + type.getSimpleName()) : Promises.accepted(type)) {
      lines.add(path + ": accepts " + kind.replace('_', '-'));
    }
    JsonNode fallback = at(defaults, path);
    lines.add(path + (fallback.isMissingNode() ? ": has no default" : ": defaults to " + fallback));
    String variable =
        "TALLY_" + path.replaceAll("([A-Z])", "_$1").replace('.', '_').toUpperCase(Locale.ROOT);
    if (reaches(variable, path)) {
      lines.add(path + ": is set by " + variable);
    }
  }

  /**
   * Whether the loader either takes the variable's value for this setting, or finds fault with it.
   */
  private boolean reaches(String variable, String path) throws IOException {
    try {
      JsonNode loaded = written(SettingsLoader.load(null, Map.of(variable, "x")));
      return !at(loaded, path).equals(at(defaults, path));
    } catch (InvalidSettings e) {
      return e.getMessage().contains(path) && !e.getMessage().contains("is not a setting");
    }
  }

  private void meaning(String path, JsonNode value) {
    if (value.isValueNode()) {
      lines.add(path + ": is " + value + " in the sample");
    }
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      meaning(path + "[" + i + "]", value.get(i));
    }
    value.forEachEntry((name, part) -> meaning(path.isEmpty() ? name : path + "." + name, part));
  }

  private static JsonNode at(JsonNode settings, String path) {
    return settings.at("/" + path.replace('.', '/'));
  }

  private static JsonNode written(Settings settings) throws IOException {
    return YAML.readTree(SettingsWriter.toYaml(settings));
  }
}
