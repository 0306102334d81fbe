package dev.tally.files;

import java.util.Locale;

/** The options of a send, by the names that they have on the command line and in the portal. */
public enum SendOption {
  TYPE("type"),
  TIME_FIELD("timeField"),
  ID_FIELD("idField"),
  FIRST_WINS("firstWins"),
  SOURCE("source"),
  ZONE("zone"),
  ZONE_FIELD("zoneField"),
  WHOLE_NUMBERS("wholeNumbers"),
  SHEET("sheet"),
  COUNTER("counter"),
  AMEND("amend"),
  DATE_ORDER("dateOrder"),
  DECIMAL_MARK("decimalMark"),
  ENCODING("encoding"),
  SKIP_BROKEN("skipBroken");

  private final String parameter;

  SendOption(String parameter) {
    this.parameter = parameter;
  }

  public String parameter() {
    return parameter;
  }

  public String flag() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
