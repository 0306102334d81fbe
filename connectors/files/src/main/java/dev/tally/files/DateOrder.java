package dev.tally.files;

/** The order of day, month and year in a date such as 03/04/25. */
public enum DateOrder {
  DMY,
  MDY,
  YMD
}
