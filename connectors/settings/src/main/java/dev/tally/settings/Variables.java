package dev.tally.settings;

import java.lang.reflect.ParameterizedType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Lays the {@code TALLY_*} variables over the file. */
final class Variables {
  private static final String PROPERTY = "TALLY_KAFKA_PROPERTIES_";

  /** Kubernetes sets these, and a {@code _PORT} of {@code tcp://…}, for a service named tally-…. */
  private static final Pattern SERVICE_LINK =
      Pattern.compile(".*_(SERVICE_(HOST|PORT.*)|PORT_\\d+_(TCP|UDP).*)");

  private final Map<String, String> paths = new HashMap<>(Map.of("TALLY_AUTH", "auth"));
  private final Map<String, Component> settings = Component.settings();
  private final YamlInput yaml;
  private final List<String> problems;

  Variables(YamlInput yaml, List<String> problems) {
    this.yaml = yaml;
    this.problems = problems;
    settings.keySet().forEach(path -> paths.put(SettingNames.variable(path), path));
  }

  Given.Members overlay(Given.Members file, Map<String, String> env) {
    Given.Members merged = file;
    Map<String, String> unknown = new TreeMap<>();
    // Sorted, so that a variable for one part comes after a variable for the whole.
    for (Map.Entry<String, String> variable : new TreeMap<>(env).entrySet()) {
      String name = variable.getKey();
      String text = variable.getValue();
      if (!name.startsWith("TALLY_") || text.isEmpty() || isServiceLink(name, text)) {
        continue;
      }
      String path = paths.get(name);
      if (path != null) {
        Given value = isStructure(path, text) ? yaml.variable(name, text) : text(name, text);
        merged = with(merged, List.of(path.split("\\.")), value);
      } else if (name.startsWith(PROPERTY)) {
        String key = name.substring(PROPERTY.length()).toLowerCase(Locale.ROOT).replace('_', '.');
        merged = with(merged, List.of("kafka", "properties", key), text(name, text));
      } else {
        unknown.put(name, SettingNames.nearest(name, paths.keySet()));
      }
    }
    unknown.forEach(
        (name, nearest) -> {
          if (looksLikeSetting(name, nearest) && !yaml.refersTo(name)) {
            problems.add(name + " is not a setting. Did you mean " + nearest + "?");
          }
        });
    return merged;
  }

  /** Others use the prefix too, as TALLY_URL and TALLY_TOKEN do, so only a near miss is refused. */
  private boolean looksLikeSetting(String name, String nearest) {
    return SettingNames.distance(name, nearest) <= 2
        || Component.of(Settings.DEFAULTS).stream()
            .anyMatch(section -> name.startsWith(SettingNames.variable(section.name()) + "_"));
  }

  private boolean isStructure(String path, String text) {
    Component setting = settings.get(path);
    return setting != null
        && setting.type() instanceof ParameterizedType
        && text.matches("(?s)\\s*[\\[{].*|.*:\\s.*");
  }

  private static boolean isServiceLink(String name, String text) {
    return SERVICE_LINK.matcher(name).matches()
        || (name.endsWith("_PORT") && text.startsWith("tcp://"));
  }

  private static Given text(String name, String text) {
    return new Given.Text(text, name);
  }

  private static Given.Members with(Given parent, List<String> path, Given value) {
    Map<String, Given> members = new LinkedHashMap<>();
    if (parent instanceof Given.Members group) {
      members.putAll(group.members());
    }
    Given child = members.getOrDefault(path.get(0), new Given.Blank(value.origin()));
    members.put(
        path.get(0), path.size() == 1 ? value : with(child, path.subList(1, path.size()), value));
    return new Given.Members(members, parent.origin());
  }
}
