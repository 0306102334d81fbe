package dev.tally.it.compat;

import dev.tally.cli.TallyCommand;
import dev.tally.settings.Settings;
import dev.tally.settings.SettingsLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** The {@link Promises} of the command line, from picocli's model of it, and of the Flink jobs. */
final class FlagPromises {
  private FlagPromises() {}

  /** The sample is a settings file to hand to a job. */
  static List<String> ofTally(Path sample) {
    List<String> lines = of("tally", new CommandLine(TallyCommand.class).getCommandSpec());
    for (String form : List.of("--config FILE", "--config=FILE")) {
      String[] words = form.split(" ", -1);
      words[words.length - 1] = words[words.length - 1].replace("FILE", sample.toString());
      if (!SettingsLoader.fromArguments(words).sources().equals(Settings.DEFAULTS.sources())) {
        lines.add("a Flink job: reads " + form);
      }
    }
    return lines;
  }

  static List<String> of(String command, CommandSpec spec) {
    List<String> lines = new ArrayList<>(List.of(command + Promises.EXISTS));
    for (OptionSpec option : spec.options()) {
      for (String name : option.names()) {
        lines.addAll(of(command + " " + name, option));
      }
      if (option.required()) {
        lines.add(command + Promises.REQUIRES + option.longestName());
      }
    }
    for (PositionalParamSpec argument : spec.positionalParameters()) {
      String name = "argument " + (argument.index().min() + 1);
      lines.addAll(of(command + " " + name, argument));
      if (argument.required()) {
        lines.add(command + Promises.REQUIRES + name);
      }
    }
    // The map holds each alias too.
    spec.subcommands()
        .forEach((name, sub) -> lines.addAll(of(command + " " + name, sub.getCommandSpec())));
    return lines;
  }

  private static List<String> of(String subject, ArgSpec arg) {
    List<String> facts = new ArrayList<>();
    List<String> counts = List.of("no value", "one value", "two values");
    for (int count = 0; count < counts.size(); count++) {
      if (arg.arity().contains(count)) {
        facts.add("takes " + counts.get(count));
      }
    }
    if (arg.isMultiValue()) {
      facts.add("may be repeated");
    }
    if (arg.arity().max() > 0) {
      for (Class<?> type : arg.auxiliaryTypes()) {
        Promises.accepted(type).forEach(kind -> facts.add("accepts " + kind));
      }
      Object fallback = arg.defaultValue() == null ? arg.initialValue() : arg.defaultValue();
      if (fallback != null && !fallback.equals("") && !arg.isMultiValue()) {
        facts.add("defaults to " + fallback);
      }
    }
    return facts.stream().distinct().map(fact -> subject + ": " + fact).toList();
  }
}
