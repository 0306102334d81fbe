package dev.tally.settings;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads the defaults, then one YAML file over them, then the {@code TALLY_*} variables. */
public final class SettingsLoader {
  private static final String OPTION = "--config";

  private SettingsLoader() {}

  /** Throws {@link InvalidSettings} with every problem found. */
  public static Settings load(@Nullable Path file, Map<String, String> env) {
    List<String> problems = new ArrayList<>();
    YamlInput yaml = new YamlInput(env, problems);
    Given given = file == null ? new Given.Blank("") : yaml.file(file);
    if (given instanceof Given.Text || given instanceof Given.Items) {
      problems.add(file + ": must hold groups of settings, such as kafka: and store:");
    }
    Given.Members root =
        given instanceof Given.Members members ? members : new Given.Members(Map.of(), "");
    Settings settings = new Binder(problems).bind(new Variables(yaml, problems).overlay(root, env));
    SettingRules.checkTogether(settings, problems);
    if (!problems.isEmpty()) {
      throw new InvalidSettings(problems);
    }
    return settings;
  }

  /**
   * For a job's {@code main}, whose only option is {@code --config FILE}. Flink stores a job's
   * settings with its graph, so the HTTP service's tokens are left out.
   */
  public static Settings fromArguments(String[] args) {
    Path file = null;
    if (args.length == 2 && args[0].equals(OPTION)) {
      file = Path.of(args[1]);
    } else if (args.length == 1 && args[0].startsWith(OPTION + "=")) {
      file = Path.of(args[0].substring(OPTION.length() + 1));
    } else if (args.length > 0) {
      throw new InvalidSettings(List.of("The job takes one option: " + OPTION + " FILE"));
    }
    Settings all = load(file, System.getenv());
    return new Settings(
        all.kafka(),
        all.store(),
        all.mysql(),
        all.http(),
        Settings.DEFAULTS.auth(),
        all.rollup(),
        all.query(),
        all.sources());
  }
}
