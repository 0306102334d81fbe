package dev.tally.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The generated workloads have the shapes that the manual gives. */
class WorkloadTest {
  private final Set<String> keys = new HashSet<>();
  private final Set<String> keyDays = new HashSet<>();
  private final Set<Long> minutes = new HashSet<>();

  @Test
  void paymentsHaveNearlyAsManyKeysAsEvents() {
    generate(Workload.PAYMENTS, 0);

    assertThat(keys.size()).isBetween(190_000, 194_000);
    assertThat(minutes).hasSize(5);
  }

  @Test
  void eachRoundOfPaymentsHasNewKeys() {
    generate(Workload.PAYMENTS, 0);
    generate(Workload.PAYMENTS, 1);

    assertThat(keys.size()).isBetween(380_000, 388_000);
  }

  @Test
  void historyHasFewKeysOnManyDays() {
    generate(Workload.HISTORY, 0);

    assertThat(keys.size()).isBetween(3_900, 4_000);
    assertThat(keyDays.size()).isBetween(251_000, 261_000);
  }

  private void generate(Workload workload, int round) {
    Events.Ledger ledger =
        (rule, key, second, hundredths) -> {
          keys.add(key);
          keyDays.add(key + " " + second / 86_400);
          minutes.add(second / 60);
        };
    Events.timed(workload, round, workload.events(new Options()), ledger).skipAll();
  }
}
