package dev.tally.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.Counter;
import dev.tally.counter.CounterJson;
import dev.tally.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
  /** An expression as text, with its value worked out on fractions. Null divides by zero. */
  private record Sample(String text, int binding, Fraction value) {
    String within(int tighter) {
      return binding < tighter ? "(" + text + ")" : text;
    }
  }

  /** The denominator is positive. */
  private record Fraction(BigInteger top, BigInteger bottom) {
    static Fraction of(BigDecimal number) {
      return new Fraction(number.unscaledValue(), BigInteger.TEN.pow(number.scale()));
    }

    Fraction plus(Fraction o) {
      return new Fraction(
          top.multiply(o.bottom).add(o.top.multiply(bottom)), bottom.multiply(o.bottom));
    }

    Fraction times(Fraction o) {
      return new Fraction(top.multiply(o.top), bottom.multiply(o.bottom));
    }

    Fraction negated() {
      return new Fraction(top.negate(), bottom);
    }

    Fraction floor() {
      return new Fraction(top.subtract(top.mod(bottom)).divide(bottom), BigInteger.ONE);
    }

    Fraction rounded(int places, boolean halfToEven) {
      BigInteger unit = BigInteger.TEN.pow(places);
      BigInteger[] parts = top.abs().multiply(unit).divideAndRemainder(bottom);
      int half = parts[1].shiftLeft(1).compareTo(bottom);
      boolean up = half > 0 || (half == 0 && (!halfToEven || parts[0].testBit(0)));
      BigInteger size = up ? parts[0].add(BigInteger.ONE) : parts[0];
      return new Fraction(top.signum() < 0 ? size.negate() : size, unit);
    }

    int compare(Fraction o) {
      return plus(o.negated()).top.signum();
    }
  }

  private static final List<String> FIELDS = List.of("a", "b.c", "Unit Price");

  @Test
  void anyExpressionOnAnyEventMatchesArithmeticOnFractions() {
    Random random = new Random(13);
    int divisionsByZero = 0;
    for (int i = 0; i < 5_000; i++) {
      List<BigDecimal> values = Stream.generate(() -> number(random)).limit(3).toList();
      Sample sample = sample(random, 2 + i % 2, values);
      ObjectNode event = Json.object().put("type", "t").put("a", values.get(0));
      event.putObject("data").putObject("b").put("c", values.get(1));
      event.put("Unit Price", values.get(2).toPlainString());
      DecodedEvent decoded = decode(sample.text, event.toString());

      if (sample.value == null) {
        assertThat(decoded.rejects().get(0).message()).endsWith("divides by zero");
        divisionsByZero++;
      } else if (decoded.rejects().isEmpty()) {
        assertThat(Fraction.of(decoded.increments().get(0).value()).compare(sample.value))
            .as("%s on %s", sample.text, event)
            .isZero();
      } else {
        throw new AssertionError(sample.text + " on " + event + ": " + decoded.rejects());
      }
    }
    assertThat(divisionsByZero).isBetween(10, 1_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1 + 2 * 3 - 4 / 8              | 6.5
          10 - 3 - 2                     | 5
          0.1 + .2                       | 0.3
          2 / 3                          | 0.66666666666666666667
          5 / 2e20                       | 0.00000000000000000002
          7 / 2e20                       | 0.00000000000000000004
          (1 / 3) * (1 / 3)              | 0.1111111111111111111088888888888888888889
          round(2.5, 0) - round(-2.5, 0) | 6
          ROUND(1250, -2)                | 1300
          round(1.005, n)                | 1.01
          ceil(-1.5) + floor(-1.5)       | -3
          max(1, n, 3) * min(+4, --5)    | 12
          "say ""hi"" now" + größe + min | 7
          big * big / big / big          | 1
          """)
  void itIsExact(String expression, BigDecimal value) {
    String event =
        """
        {"type":"t", "n":2, "say \\"hi\\" now":1, "größe":2, "min":4, "big":1e37}""";
    assertThat(decode(expression, event).increments().get(0).value()).isEqualByComparingTo(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 / zero                    | bad_field     | divides by zero
          1 + absent                  | missing_field | "absent" is absent
          1 + empty                   | missing_field | "empty" is empty
          1 + word                    | bad_field     | "word" is "two"
          1 + huge                    | bad_field     | up to 38 digits
          big * 10                    | bad_field     | over 38 digits before the point
          big * big * big / big / big | bad_field     | over 100 digits
          tiny * tiny * tiny          | bad_field     | over 100 digits
          round(1, big)               | bad_field     | whole number of places
          round(1, tiny)              | bad_field     | whole number of places
          """)
  void anEventThatCannotBeComputedIsRejectedWithTheCause(
      String expression, String code, String cause) {
    String event =
        """
        {"type":"t", "zero":"0.0", "empty":"", "word":"two", "big":1e37, "tiny":1e-38, "huge":1e999999999}""";
    Reject reject = decode(expression, event).rejects().get(0);
    assertThat(reject.code().label()).isEqualTo(code);
    assertThat(reject.message()).contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1 + sqrt(a)      | 5  | "sqrt" is not one of the functions
          a ^ 2            | 3  | expected + - * /
          a ** 2           | 4  | expected a number
          a % 2            | 3  | expected + - * /
          a > b            | 3  | expected + - * /
          Unit Price * 2   | 6  | double quotes
          2a               | 2  | expected + - * /
          a * 'b'          | 5  | double quotes
          a * "b           | 5  | never closed
          a * ""           | 5  | 1 to 255 characters
          (a + b           | 7  | expected + - * / or )
          a +              | 4  | the end
          ` `              | 2  | the end
          a.getClass()     | 1  | not one of the functions
          a[0]             | 2  | expected + - * /
          1,5 * a          | 2  | expected + - * /
          round(a)         | 1  | round(x, 2)
          round(a, 1e9)    | 1  | whole number of places
          round(a, -0.5)   | 1  | whole number of places
          abs(a, b)        | 1  | one argument
          max(a)           | 1  | two arguments
          a * 1e9999999999 | 5  | over 38 digits
          """)
  void allElseIsRefusedAtItsPlace(String expression, int place, String cause) {
    assertThatThrownBy(() -> counter(expression))
        .hasMessageStartingWith("valueExpression: at character " + place + " ")
        .hasMessageContaining(cause);
  }

  @Test
  void lengthAndDepthAreBounded() {
    assertThat(decode("1+".repeat(499) + "10", "{\"type\":\"t\"}").increments().get(0).value())
        .isEqualTo("509");
    assertThat(counter("(".repeat(64) + "a" + ")".repeat(64))).isNotNull();
    assertThatThrownBy(() -> counter("1+".repeat(500) + "1"))
        .hasMessageContaining("1000 characters");
    for (String opening : List.of("(", "-", "abs(")) {
      assertThatThrownBy(() -> counter(opening.repeat(200) + "a")).hasMessageContaining("64 deep");
    }
  }

  private static Sample sample(Random random, int depth, List<BigDecimal> fields) {
    if (depth == 0 && random.nextBoolean()) {
      BigDecimal number = number(random).abs();
      return new Sample(number.toPlainString(), 3, Fraction.of(number));
    }
    if (depth == 0) {
      int i = random.nextInt(FIELDS.size());
      String name = i == 2 || random.nextBoolean() ? '"' + FIELDS.get(i) + '"' : FIELDS.get(i);
      return new Sample(name, 3, Fraction.of(fields.get(i)));
    }
    Sample a = sample(random, depth - 1, fields);
    Sample b = sample(random, random.nextInt(depth), fields);
    int places = random.nextInt(4);
    return switch (random.nextInt(11)) {
      case 0 -> of(a.within(1) + " + " + b.within(2), 1, a, b, Fraction::plus);
      case 1 -> of(a.within(1) + "-" + b.within(2), 1, a, b, (x, y) -> x.plus(y.negated()));
      case 2 -> of(a.within(2) + "*" + b.within(3), 2, a, b, Fraction::times);
      case 3 -> of(a.within(2) + " / " + b.within(3), 2, a, b, ExpressionTest::quotient);
      case 4 ->
          of("min(" + a.text + "," + b.text + ")", 3, a, b, (x, y) -> x.compare(y) < 0 ? x : y);
      case 5 ->
          of("max(" + a.text + ", " + b.text + ")", 3, a, b, (x, y) -> x.compare(y) > 0 ? x : y);
      case 6 -> of("-" + a.within(3), 3, a, a, (x, y) -> x.negated());
      case 7 -> of("abs(" + a.text + ")", 3, a, a, (x, y) -> new Fraction(x.top.abs(), x.bottom));
      case 8 -> of("floor(" + a.text + ")", 3, a, a, (x, y) -> x.floor());
      case 9 -> of("ceil(" + a.text + ")", 3, a, a, (x, y) -> x.negated().floor().negated());
      default ->
          of("round(" + a.text + ", " + places + ")", 3, a, a, (x, y) -> x.rounded(places, false));
    };
  }

  private static Sample of(
      String text, int binding, Sample a, Sample b, BinaryOperator<Fraction> rule) {
    return new Sample(
        text, binding, a.value == null || b.value == null ? null : rule.apply(a.value, b.value));
  }

  private static Fraction quotient(Fraction a, Fraction b) {
    BigInteger sign = BigInteger.valueOf(b.top.signum());
    return sign.signum() == 0
        ? null
        : a.times(new Fraction(b.bottom.multiply(sign), b.top.abs())).rounded(20, true);
  }

  private static BigDecimal number(Random random) {
    return BigDecimal.valueOf(
        random.nextInt(-9_999, 9_999) >> random.nextInt(15), random.nextInt(4));
  }

  private static Counter counter(String expression) {
    return Counter.of(
        1,
        CounterJson.read(
            Json.object()
                .put("name", "c")
                .put("template", "c")
                .put("eventType", "t")
                .put("aggregation", "sum")
                .put("valueExpression", expression)));
  }

  private static DecodedEvent decode(String expression, String event) {
    long now = DecoderFuzzTarget.NOW;
    return new EventDecoder(Catalog.of(List.of(counter(expression))), null)
        .decode(event.getBytes(UTF_8), now * 1_000, null, now);
  }
}
