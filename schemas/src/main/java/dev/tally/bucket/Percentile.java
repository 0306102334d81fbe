package dev.tally.bucket;

import static dev.tally.json.InvalidInput.quote;

import dev.tally.counter.Aggregation;
import dev.tally.counter.Counter;
import dev.tally.counter.FieldValue;
import dev.tally.json.InvalidInput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** Which value of a {@code percentile} counter a query wants. */
public record Percentile(BigDecimal percent) {
  public static final Percentile MEDIAN = new Percentile(BigDecimal.valueOf(50));

  private static final BigDecimal ALL = BigDecimal.valueOf(100);

  /** From a query's {@code p}, which may be absent. Throws {@link InvalidInput}. */
  public static Percentile of(@Nullable String text, Counter counter) {
    if (text == null) {
      return MEDIAN;
    }
    Aggregation aggregation = counter.shape().aggregation();
    if (aggregation != Aggregation.PERCENTILE) {
      throw new InvalidInput(
          "p",
          "is for counters whose aggregation is percentile, and that of %s is %s"
              .formatted(counter.name(), aggregation.label()));
    }
    BigDecimal percent = new FieldValue(FieldValue.Kind.STRING, text).boundedNumber();
    if (percent == null || percent.signum() < 0 || percent.compareTo(ALL) > 0) {
      throw new InvalidInput("p", quote(text) + " is not a number from 0 to 100");
    }
    return new Percentile(percent);
  }

  /** The nearest rank among so many values, from 1 for the least. */
  long rank(long values) {
    BigDecimal share = percent.multiply(BigDecimal.valueOf(values));
    return Math.max(1, share.divide(ALL, 0, RoundingMode.CEILING).longValueExact());
  }
}
