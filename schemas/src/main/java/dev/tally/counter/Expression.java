package dev.tally.counter;

import dev.tally.json.Decimals;
import dev.tally.json.InvalidInput;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A counter's {@code valueExpression}: exact arithmetic on an event's fields, and nothing else.
 *
 * @param fields those that it reads, each once
 */
public record Expression(String text, List<String> fields, Term root) {
  public static final int MAX_CHARS = 1_000;

  /**
   * On each side of the point, for every step on the way. A result may keep this many places, which
   * a savepoint's one byte of scale can hold.
   */
  public static final int MAX_DIGITS = 100;

  /** Throws {@link InvalidInput}, which points at the place. */
  public static Expression parse(String text) {
    return new ExpressionParser(text).parse();
  }

  /**
   * The value for these values of its {@link #fields}. Throws {@link ArithmeticException}, whose
   * message can follow "The expression".
   */
  public BigDecimal evaluate(BigDecimal[] values) {
    BigDecimal result = root.evaluate(values);
    if (result.precision() - result.scale() > Decimals.MAX_DIGITS) {
      throw new ArithmeticException(
          "comes to over " + Decimals.MAX_DIGITS + " digits before the point");
    }
    return result;
  }

  /** Whether the two differ at most in their spaces, quotes and spare brackets. */
  static boolean isSame(@Nullable Expression a, @Nullable Expression b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    return a.fields.equals(b.fields) && a.root.equals(b.root);
  }
}
