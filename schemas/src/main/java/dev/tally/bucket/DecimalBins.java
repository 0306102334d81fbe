package dev.tally.bucket;

import java.math.BigDecimal;

/**
 * Rounds numbers to a grid on which neighbours are at most 2% apart, so each moves by less than 1%.
 * A power of ten has 175 points: 1.00 to 2.48 by 0.02, 2.50 to 4.95 by 0.05, and 5.0 to 9.9 by 0.1.
 * So every number of two digits is on it. Bins are numbered in the order of their values, and the
 * numbers are part of the stored format.
 */
final class DecimalBins {
  private static final int PER_DECADE = 175;

  /** Below every value that a counter takes. With those above, it keeps a bin within a short. */
  private static final int LEAST_EXPONENT = -128;

  private DecimalBins() {}

  static short of(BigDecimal value) {
    if (value.signum() == 0) {
      return 0;
    }
    int exponent = value.precision() - value.scale() - 1;
    // The first four digits. Every midpoint of the grid is a whole number here.
    int digits = value.abs().scaleByPowerOfTen(3 - exponent).intValue();
    int point =
        digits < 2_500
            ? (digits - 1_000 + 10) / 20
            : digits < 5_000 ? 75 + (digits - 2_500 + 25) / 50 : 125 + (digits - 5_000 + 50) / 100;
    return (short) (value.signum() * (1 + (exponent - LEAST_EXPONENT) * PER_DECADE + point));
  }

  static BigDecimal value(short bin) {
    if (bin == 0) {
      return BigDecimal.ZERO;
    }
    int point = (Math.abs(bin) - 1) % PER_DECADE;
    int exponent = (Math.abs(bin) - 1) / PER_DECADE + LEAST_EXPONENT;
    long digits =
        point < 75
            ? 1_000 + 20L * point
            : point < 125 ? 2_500 + 50L * (point - 75) : 5_000 + 100L * (point - 125);
    return BigDecimal.valueOf(bin < 0 ? -digits : digits, 3 - exponent);
  }
}
