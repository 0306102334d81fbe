package dev.tally.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.bench.ReadHistory.KeyRange;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An export passes only with each key's true total, once. */
class UsageMonthTest {
  private final UsageHistory history = new UsageHistory(1, "usage", 50, 1);
  private final UsageMonth month = new UsageMonth(history, ZoneId.of("UTC"));
  private final List<KeyRange> rows = new ArrayList<>(month.ranges());

  @Test
  void everyKeyHasEventsInTheMonthAndTheirTotalsPass() {
    assertThat(rows).hasSize(1_000).allMatch(row -> row.total() > 0);
    check(rows);
  }

  @Test
  void aMissingRowFails() {
    KeyRange missing = rows.remove(7);

    assertThatThrownBy(() -> check(rows)).hasMessageContaining("no row for " + missing.key());
  }

  @Test
  void aRepeatedRowFails() {
    rows.add(rows.get(7));

    assertThatThrownBy(() -> check(rows)).hasMessageContaining("two rows");
  }

  @Test
  void aStrayRowFails() {
    rows.add(new KeyRange("usage:c1000050:api", 0, 0, 1));

    assertThatThrownBy(() -> check(rows)).hasMessageContaining("no events made");
  }

  @Test
  void theTotalsOfAnotherZoneFail() {
    List<KeyRange> inOslo = new UsageMonth(history, ZoneId.of("Europe/Oslo")).ranges();

    assertThatThrownBy(() -> check(inOslo)).hasMessageContaining("the true total is");
  }

  private void check(List<KeyRange> answer) {
    UsageMonth.RowCheck check = month.allRows();
    for (KeyRange row : answer) {
      String[] parts = row.key().split(":", -1);
      check.row(parts[1], parts[2], String.valueOf(row.total()));
    }
    check.end();
  }
}
