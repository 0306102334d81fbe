package dev.tally.bench;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Closes one day after another on an idle stream, through the service, MySQL and both jobs. */
final class ClosingScenario {
  private static final String COUNTER =
      "{'name': 'bill', 'template': 'bill:{customer}', 'eventType': 'use', 'aggregation': 'sum', 'valueField': 'amount', 'itemized': true}";
  private static final LocalDate FIRST_DAY = LocalDate.of(2025, 3, 1);
  private static final int CLOSINGS_FOR_A_REPEAT = 4;
  private static final int EVENTS_IN_A_DAY = 100;
  private static final int AMOUNT = 7;
  private static final int LIMIT_SECONDS = 3;

  private ClosingScenario() {}

  static void run(BenchServers rig, Report report) throws Exception {
    List<Double> times = new ArrayList<>();
    SplittableRandom random = new SplittableRandom(7);
    try (WholeStack stack = new WholeStack(rig)) {
      stack.start();
      stack.define(COUNTER);
      for (int i = 0; i < CLOSINGS_FOR_A_REPEAT * rig.options.repeats; i++) {
        // The pause varies, so that requests fall anywhere between two checkpoints.
        double seconds =
            secondsToClose(stack.service, FIRST_DAY.plusDays(i), random.nextInt(1_000, 2_000));
        System.out.printf("   Closed in %.2f s%n", seconds);
        times.add(seconds);
      }
    }
    Repeats all = new Repeats(times);
    report.judge(
        "Closing a period on an idle stream, %d times".formatted(times.size()),
        all.text(2) + " s",
        "-",
        "slowest %.2f s".formatted(all.max()),
        "< %d s".formatted(LIMIT_SECONDS),
        all.max() < LIMIT_SECONDS);
  }

  private static double secondsToClose(ServiceCalls service, LocalDate day, int idleMillis)
      throws IOException, InterruptedException {
    send(service, day, 0, EVENTS_IN_A_DAY);
    Thread.sleep(idleMillis);
    check(service, day, false);
    long began = System.nanoTime();
    service.post("/v1/counters/bill/close", "{'before': '%s'}".formatted(day.plusDays(1)), 200);
    double seconds = (System.nanoTime() - began) / 1e9;
    check(service, day, true);
    send(service, day, EVENTS_IN_A_DAY, 1);
    check(service, day, true);
    return seconds;
  }

  /** Returns once the job has dealt with them. */
  private static void send(ServiceCalls service, LocalDate day, int first, int count)
      throws IOException, InterruptedException {
    String event =
        "{'type': 'use', 'id': '%1$s-%2$d', 'time': '%1$sT09:00:00Z', 'customer': 'acme', 'amount': %3$d}";
    service.post(
        "/v1/events?wait=true",
        IntStream.range(first, first + count)
            .mapToObj(id -> event.formatted(day, id, AMOUNT))
            .collect(joining(",", "[", "]")),
        200);
  }

  private static void check(ServiceCalls service, LocalDate day, boolean isFinal)
      throws IOException, InterruptedException {
    JsonNode answer =
        service.get(
            "/v1/count?key=bill:acme&fromTime=%s&toTime=%s".formatted(day, day.plusDays(1)));
    int total = EVENTS_IN_A_DAY * AMOUNT;
    if (answer.path("value").asDouble() != total || answer.path("final").asBoolean() != isFinal) {
      throw new IllegalStateException(
          "The total of %s is %d and %s, and the service said: %s"
              .formatted(day, total, isFinal ? "final" : "open", answer));
    }
  }
}
