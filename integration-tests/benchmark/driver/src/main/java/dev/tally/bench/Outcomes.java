package dev.tally.bench;

import java.util.List;
import java.util.function.Predicate;
import org.HdrHistogram.Histogram;

/** What became of the requests of one spell of load. Times are nanoseconds from its start. */
record Outcomes(List<CallOutcome> all) {
  enum Fate {
    ANSWERED,
    REFUSED,
    FAILED
  }

  /** Its latency counts from when it was due, however late it was sent. */
  record CallOutcome(long due, long done, Fate fate) {
    double millis() {
      return (done - due) / 1e6;
    }
  }

  Outcomes where(Predicate<CallOutcome> test) {
    return new Outcomes(all.stream().filter(test).toList());
  }

  Outcomes that(Fate fate) {
    return where(outcome -> outcome.fate == fate);
  }

  Outcomes dueBetween(double fromSecond, double toSecond) {
    return where(outcome -> fromSecond <= outcome.due / 1e9 && outcome.due / 1e9 < toSecond);
  }

  int size() {
    return all.size();
  }

  int unanswered() {
    return size() - that(Fate.ANSWERED).size();
  }

  double p50Millis() {
    return percentileMillis(50);
  }

  double p99Millis() {
    return percentileMillis(99);
  }

  private double percentileMillis(double percentile) {
    Histogram micros = new Histogram(3);
    all.forEach(outcome -> micros.recordValue((outcome.done - outcome.due) / 1_000));
    return micros.getValueAtPercentile(percentile) / 1e3;
  }

  /** Whether every request was answered, with a p99 within the limit. */
  boolean hold(double p99Millis) {
    return unanswered() == 0 && p99Millis() <= p99Millis;
  }

  double lookupsPerSecond() {
    return 1e9
        * CheckedCall.BATCH
        * that(Fate.ANSWERED).size()
        / all.stream().mapToLong(CallOutcome::done).max().orElse(1);
  }
}
