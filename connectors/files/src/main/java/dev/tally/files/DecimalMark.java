package dev.tally.files;

/** What stands before a number's fraction. The other mark may group its thousands. */
public enum DecimalMark {
  POINT,
  COMMA
}
