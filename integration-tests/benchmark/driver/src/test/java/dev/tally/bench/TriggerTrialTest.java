package dev.tally.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggerTrialTest {
  private final Options options = new Options();

  /** The seconds are those at the window's end, every 10 s and every second. */
  @ParameterizedTest
  @CsvSource({
    "10 20 30, 100 200 300, STOCK_AT_WINDOW_END",
    "10  8  9, 100 200 300, STOCK_AT_WINDOW_END",
    "10  8  9, 100  80  90, STOCK_EVERY_10_S",
    "10 20  8, 100 200  80, STOCK_EVERY_1_S"
  })
  void aTriggerThatWinsOnAPartMustAlsoWinOnTheWhole(
      String secondsOnPart, String secondsOnWhole, WriterKind winner) throws Exception {
    int all = Workload.HOT.events(options);
    TriggerTrial trial =
        new TriggerTrial(
            options,
            (limit, trigger, workload, events) -> {
              String[] each = (events == all ? secondsOnWhole : secondsOnPart).split(" +", -1);
              double seconds = Double.parseDouble(each[WriterKind.STOCK.indexOf(trigger)]);
              return seconds > limit
                  ? Optional.empty()
                  : Optional.of(run(trigger, events, seconds));
            });

    Drain best = trial.best(Workload.HOT);

    assertThat(best.writer()).isEqualTo(winner);
    assertThat(best.events()).isEqualTo(all);
  }

  private static Drain run(WriterKind trigger, int events, double seconds) {
    Meter.Cost cost = new Meter.Cost(seconds, Map.of(), 0, 0, "");
    return new Drain(
        trigger, Workload.HOT, events, seconds, 0, new StoreTraffic(Map.of(), 0), cost);
  }
}
