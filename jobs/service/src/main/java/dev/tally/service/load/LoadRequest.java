package dev.tally.service.load;

import dev.tally.files.DateOrder;
import dev.tally.files.DecimalMark;
import dev.tally.files.SendOption;
import dev.tally.files.send.SendOptions;
import dev.tally.json.InvalidInput;
import dev.tally.service.http.Request;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a load.
 *
 * @param name what messages call the file
 * @param once marks a request that must not run twice
 */
record LoadRequest(String name, Mode mode, @Nullable String once, SendOptions options) {
  private static final int NAME_CHARS = 255;
  private static final int ONCE_CHARS = 100;

  enum Mode {
    CHECK,
    SEND
  }

  static String[] parameters() {
    return Stream.concat(
            Stream.of("name", "mode", "once"),
            Stream.of(SendOption.values()).map(SendOption::parameter))
        .toArray(String[]::new);
  }

  static LoadRequest of(Request request) {
    String name = upTo(NAME_CHARS, request, "name");
    Mode mode = choice(request, "mode", Mode.values());
    if (name == null || mode == null) {
      throw new InvalidInput(name == null ? "name" : "mode", "is required");
    }
    return new LoadRequest(name, mode, onceOf(request), options(request));
  }

  static @Nullable String onceOf(Request request) {
    return upTo(ONCE_CHARS, request, "once");
  }

  private static SendOptions options(Request request) {
    Function<SendOption, @Nullable String> text = option -> request.parameter(option.parameter());
    return new SendOptions(
        text.apply(SendOption.TYPE),
        text.apply(SendOption.TIME_FIELD),
        text.apply(SendOption.ID_FIELD),
        request.isTrue(SendOption.FIRST_WINS.parameter()),
        text.apply(SendOption.SOURCE),
        Objects.requireNonNullElse(text.apply(SendOption.ZONE), "UTC"),
        text.apply(SendOption.ZONE_FIELD),
        Stream.ofNullable(text.apply(SendOption.WHOLE_NUMBERS)).toList(),
        text.apply(SendOption.SHEET),
        text.apply(SendOption.COUNTER),
        request.isTrue(SendOption.AMEND.parameter()),
        choice(request, SendOption.DATE_ORDER.parameter(), DateOrder.values()),
        choice(request, SendOption.DECIMAL_MARK.parameter(), DecimalMark.values()),
        text.apply(SendOption.ENCODING),
        request.isTrue(SendOption.SKIP_BROKEN.parameter()));
  }

  private static @Nullable String upTo(int chars, Request request, String parameter) {
    String given = request.parameter(parameter);
    if (given != null && given.length() > chars) {
      throw new InvalidInput(parameter, "has over " + chars + " characters");
    }
    return given;
  }

  private static <T extends Enum<T>> @Nullable T choice(Request request, String name, T[] choices) {
    String given = request.parameter(name);
    return given == null
        ? null
        : InvalidInput.oneOf(name, given, choices, each -> each.name().toLowerCase(Locale.ROOT));
  }
}
