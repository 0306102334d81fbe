package dev.tally.settings;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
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
    return new Yaml(options).dump(plain(SettingsMapper.MAPPER.valueToTree(settings)));
  }

  private static Object plain(JsonNode value) {
    if (value.isValueNode()) {
      return value.asText().replace("${", "$${");
    }
    if (value.isArray()) {
      return value.valueStream().map(SettingsWriter::plain).toList();
    }
    Map<String, Object> members = new LinkedHashMap<>();
    value
        .propertyStream()
        .filter(member -> !member.getValue().isNull())
        .forEach(member -> members.put(member.getKey(), plain(member.getValue())));
    return members;
  }
}
