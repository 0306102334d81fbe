package dev.tally.bench;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The repeats of one measurement, in rising order. */
record Repeats(List<Double> values) {
  /** One turn of one contender. */
  interface Turn<T> {
    double measure(T contender) throws Exception;
  }

  Repeats {
    values = values.stream().sorted().toList();
  }

  static Repeats of(double value) {
    return new Repeats(List.of(value));
  }

  static <T> Repeats of(List<T> runs, ToDoubleFunction<T> figure) {
    return new Repeats(runs.stream().map(figure::applyAsDouble).toList());
  }

  /** Gives each contender a turn in every round, and each round another of them goes first. */
  static <T> Map<T, Repeats> interleaved(List<T> contenders, int rounds, Turn<T> turn)
      throws Exception {
    Map<T, List<Double>> results = new LinkedHashMap<>();
    contenders.forEach(contender -> results.put(contender, new ArrayList<>()));
    for (int round = 0; round < rounds; round++) {
      for (int i = 0; i < contenders.size(); i++) {
        T contender = contenders.get((round + i) % contenders.size());
        requireNonNull(results.get(contender)).add(turn.measure(contender));
      }
    }
    Map<T, Repeats> samples = new LinkedHashMap<>();
    results.forEach((contender, measured) -> samples.put(contender, new Repeats(measured)));
    return samples;
  }

  double median() {
    return (values.get((values.size() - 1) / 2) + values.get(values.size() / 2)) / 2;
  }

  double min() {
    return values.get(0);
  }

  double max() {
    return values.get(values.size() - 1);
  }

  /** The median, with the range if there were repeats. */
  String text() {
    return text(0);
  }

  String text(int places) {
    String figure = "%,." + places + "f";
    return values.size() == 1
        ? figure.formatted(median())
        : (figure + " (" + figure + " to " + figure + ")").formatted(median(), min(), max());
  }
}
