package dev.tally.cli;

import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --config} option, mixed into every command. */
public final class ConfigOption {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The settings file. TALLY_* variables override it.")
  private @Nullable Path file;

  /** The file's settings, with the environment's over them. */
  public Settings settings() {
    return SettingsLoader.load(file, System.getenv());
  }

  public Optional<Path> file() {
    return Optional.ofNullable(file);
  }
}
