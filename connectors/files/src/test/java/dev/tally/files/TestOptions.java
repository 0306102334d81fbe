package dev.tally.files;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/** Builds {@link ReadOptions}. What is not set is as without its flag. */
final class TestOptions {
  private String type;
  private String timeField;
  private String idField;
  private ZoneId zone = ZoneOffset.UTC;
  private DateOrder dateOrder;
  private DecimalMark decimalMark;
  private Charset encoding;
  private final CountedFields fields;
  private boolean skipBroken;
  private boolean amend;
  private String source;
  private String sheet;
  private String zoneField;
  private List<String> wholeNumbers = List.of();
  private boolean firstWins;

  TestOptions(CountedFields fields) {
    this.fields = fields;
  }

  TestOptions type(String value) {
    type = value;
    return this;
  }

  TestOptions timeField(String value) {
    timeField = value;
    return this;
  }

  TestOptions idField(String value) {
    idField = value;
    return this;
  }

  TestOptions zone(ZoneId value) {
    zone = value;
    return this;
  }

  TestOptions dateOrder(DateOrder value) {
    dateOrder = value;
    return this;
  }

  TestOptions decimalMark(DecimalMark value) {
    decimalMark = value;
    return this;
  }

  TestOptions encoding(Charset value) {
    encoding = value;
    return this;
  }

  TestOptions skipBroken(boolean value) {
    skipBroken = value;
    return this;
  }

  TestOptions amend(boolean value) {
    amend = value;
    return this;
  }

  TestOptions source(String value) {
    source = value;
    return this;
  }

  TestOptions sheet(String value) {
    sheet = value;
    return this;
  }

  TestOptions zoneField(String value) {
    zoneField = value;
    return this;
  }

  TestOptions wholeNumbers(List<String> value) {
    wholeNumbers = value;
    return this;
  }

  TestOptions firstWins(boolean value) {
    firstWins = value;
    return this;
  }

  ReadOptions build() {
    return new ReadOptions(
        type,
        timeField,
        idField,
        zone,
        dateOrder,
        decimalMark,
        encoding,
        fields,
        skipBroken,
        amend,
        source,
        sheet,
        zoneField,
        wholeNumbers,
        firstWins);
  }
}
