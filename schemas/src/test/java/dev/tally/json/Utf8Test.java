package dev.tally.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class Utf8Test {
  @Test
  void aHighByteIsFoundAtEveryPlace() {
    for (int length = 0; length <= 25; length++) {
      byte[] bytes = new byte[length];
      Arrays.fill(bytes, Byte.MAX_VALUE);
      assertThat(Utf8.isAscii(bytes)).isTrue();
      for (int at = 0; at < length; at++) {
        byte[] marked = bytes.clone();
        marked[at] = Byte.MIN_VALUE;
        assertThat(Utf8.isAscii(marked)).isFalse();
      }
    }
  }
}
