package dev.tally.counter;

import dev.tally.json.Decimals;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** A part of an {@link Expression}. No value in it passes {@link Expression#MAX_DIGITS}. */
public sealed interface Term {
  /** {@code fields} has the values in the order of {@link Expression#fields}. */
  BigDecimal evaluate(BigDecimal[] fields);

  record Constant(BigDecimal value) implements Term {
    @Override
    public BigDecimal evaluate(BigDecimal[] fields) {
      return value;
    }
  }

  record Variable(int index) implements Term {
    @Override
    public BigDecimal evaluate(BigDecimal[] fields) {
      return fields[index];
    }
  }

  record Unary(UnaryOperation operation, Term operand) implements Term {
    @Override
    public BigDecimal evaluate(BigDecimal[] fields) {
      BigDecimal value = operand.evaluate(fields);
      return bounded(
          switch (operation) {
            case NEGATE -> value.negate();
            case ABS -> value.abs();
            case CEIL -> value.setScale(0, RoundingMode.CEILING);
            case FLOOR -> value.setScale(0, RoundingMode.FLOOR);
          });
    }
  }

  record Binary(BinaryOperation operation, Term left, Term right) implements Term {
    private static final int QUOTIENT_PLACES = 20;

    @Override
    public BigDecimal evaluate(BigDecimal[] fields) {
      BigDecimal a = left.evaluate(fields);
      BigDecimal b = right.evaluate(fields);
      return bounded(
          switch (operation) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> quotient(a, b);
            case MIN -> a.min(b);
            case MAX -> a.max(b);
            case ROUND -> a.setScale(Math.min(places(b), a.scale()), RoundingMode.HALF_UP);
          });
    }

    /** Throws unless {@code round} can take this as its second argument. */
    static int places(BigDecimal number) {
      BigDecimal whole = Decimals.canonical(number);
      if (whole.scale() > 0
          || whole.abs().compareTo(BigDecimal.valueOf(Expression.MAX_DIGITS)) > 0) {
        throw new ArithmeticException(
            "needs a whole number of places to round to, from -%1$s to %1$s"
                .formatted(Expression.MAX_DIGITS));
      }
      return whole.intValue();
    }

    private static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
      if (divisor.signum() == 0) {
        throw new ArithmeticException("divides by zero");
      }
      return Decimals.canonical(dividend.divide(divisor, QUOTIENT_PLACES, RoundingMode.HALF_EVEN));
    }
  }

  enum UnaryOperation {
    NEGATE,
    ABS,
    CEIL,
    FLOOR
  }

  enum BinaryOperation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MIN,
    MAX,
    ROUND
  }

  private static BigDecimal bounded(BigDecimal value) {
    BigDecimal bounded = Decimals.within(value, Expression.MAX_DIGITS);
    if (bounded == null) {
      throw new ArithmeticException(
          "reaches over " + Expression.MAX_DIGITS + " digits on one side of the point");
    }
    return bounded;
  }
}
