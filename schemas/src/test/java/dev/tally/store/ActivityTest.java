package dev.tally.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ActivityTest {
  @Test
  void typesThatHashAlikeAreReadBackAndTooManyAreCountedTogether() {
    Activity activity = new Activity();
    for (int i = 1_024; i < 2_048; i++) {
      activity.addUnmatched(Integer.toBinaryString(i).replace("0", "Ab").replace("1", "BA"), 2);
    }

    Map<String, Long> read = Activity.fromJson(activity.toJson()).unmatched();

    assertThat(read)
        .hasSize(1_001)
        .containsEntry(Activity.OTHER_TYPES, 48L)
        .isEqualTo(activity.unmatched());
  }
}
