package dev.tally.cli.client;

import static dev.tally.json.InvalidInput.quote;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** An option's {@code F=V}. The value may hold more equals signs. */
record FieldAndValue(String field, String value) {
  /** An empty value is refused: the service would take it as absent, and answer for every key. */
  static final class Converter implements ITypeConverter<FieldAndValue> {
    @Override
    public FieldAndValue convert(String text) {
      int equals = text.indexOf('=');
      if (equals < 1 || equals == text.length() - 1) {
        throw new TypeConversionException(
            quote(text) + " needs a field and a value, like country=France.");
      }
      return new FieldAndValue(text.substring(0, equals), text.substring(equals + 1));
    }
  }
}
