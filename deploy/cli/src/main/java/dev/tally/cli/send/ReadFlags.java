package dev.tally.cli.send;

import dev.tally.files.DateOrder;
import dev.tally.files.DecimalMark;
import dev.tally.files.WrongOption;
import dev.tally.files.send.SendOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The flags of {@code tally send} that say how rows become events. */
final class ReadFlags {
  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec;

  @Option(
      names = "--type",
      paramLabel = "T",
      description = "The type of every event. Without it, each row needs a type or a key.")
  private @Nullable String type;

  @Option(
      names = "--time-field",
      paramLabel = "F[,F]",
      description =
          "The field with the time, or a date's and a clock's: date,time. By default time.")
  private @Nullable String timeField;

  @Option(
      names = "--id-field",
      paramLabel = "F[,F...]",
      description =
          "A field that is unique to each event, or several that are together: invoice,line. Repeats count once.")
  private @Nullable String idField;

  @Option(
      names = "--first-wins",
      description =
          "Of rows that share an id and differ, send the first. Without it, they refuse all files.")
  private boolean firstWins;

  @Option(
      names = "--source",
      paramLabel = "S",
      description = "The source of every event. An id is unique within its source.")
  private @Nullable String source;

  @Option(
      names = "--zone",
      paramLabel = "Z",
      description = "The IANA zone of times without an offset. By default UTC.")
  private String zone = "UTC";

  @Option(
      names = "--zone-field",
      paramLabel = "F",
      description = "The field with each row's zone, in place of --zone.")
  private @Nullable String zoneField;

  @Option(
      names = "--amend",
      description = "Each row replaces the event with its id, in the itemized counters.")
  private boolean amend;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy|ymd",
      description = "How to read 03/04/25, if the file does not tell.")
  private @Nullable DateOrder dateOrder;

  @Option(
      names = "--decimal-mark",
      paramLabel = "point|comma",
      description = "How to read 1,234, if the file does not tell.")
  private @Nullable DecimalMark decimalMark;

  @Option(
      names = "--whole-numbers",
      paramLabel = "F[,F...]",
      description = "Fields in which 13593.0 is 13593. It may be repeated.")
  private List<String> wholeNumbers = new ArrayList<>();

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description = "The sheet of a workbook, if several have rows.")
  private @Nullable String sheet;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "For text that is not UTF-8 or Windows-1252, and has no byte order mark.")
  private @Nullable String encoding;

  @Option(
      names = "--skip-broken",
      description = "Leave broken rows out. Without it, one refuses all files.")
  private boolean skipBroken;

  /** Refuses a wrong value, which needs no service and no file. */
  SendOptions toOptions(@Nullable String counter) {
    SendOptions options =
        new SendOptions(
            type,
            timeField,
            idField,
            firstWins,
            source,
            zone,
            zoneField,
            List.copyOf(wholeNumbers),
            sheet,
            counter,
            amend,
            dateOrder,
            decimalMark,
            encoding,
            skipBroken);
    try {
      options.check();
    } catch (WrongOption e) {
      throw new ParameterException(spec.commandLine(), e.getMessage());
    }
    return options;
  }
}
