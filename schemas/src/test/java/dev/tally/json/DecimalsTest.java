package dev.tally.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalsTest {
  @Test
  void aNumberHasTheValueAndScaleThatBigDecimalGivesIt() {
    Random random = new Random(7);
    for (int round = 0; round < 50_000; round++) {
      StringBuilder text = new StringBuilder();
      String letters = round % 2 == 0 ? "0123456789." : "0099.-+e/:";
      random
          .ints(random.nextInt(22), 0, letters.length())
          .forEach(i -> text.append(letters.charAt(i)));

      assertThat(Decimals.parse(text.toString())).as("%s", text).isEqualTo(oracle(text.toString()));
    }
  }

  private static BigDecimal oracle(String text) {
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException noNumber) {
      return null;
    }
  }
}
