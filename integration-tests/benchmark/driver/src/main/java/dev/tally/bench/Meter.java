package dev.tally.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tally.bench.contender.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a measurement costs: each process's CPU, the contender's heap and, if asked, profiles. */
final class Meter {
  private static final String CONTENDER = "contender";

  /** The heap is the most that was left after a collection. */
  record Cost(
      double seconds,
      Map<String, Double> cpuSeconds,
      long gcMillis,
      long heapMegabytes,
      String profiles) {
    double contenderCpuSeconds() {
      return requireNonNull(cpuSeconds.get(CONTENDER));
    }

    void print(String label, String result) {
      String used =
          cpuSeconds.entrySet().stream()
              .map(process -> "%s %.1f".formatted(process.getKey(), process.getValue()))
              .collect(joining(", "));
      System.out.printf(
          "   %s: %s%n      CPU seconds in %.1f s: %s; GC %d ms, heap %d MB%n%s",
          label, result, seconds, used, gcMillis, heapMegabytes, profiles.indent(6));
    }
  }

  private final Contender contender;
  private final Map<String, Profile> profilesByOwnPrefix = new LinkedHashMap<>();
  private final Map<String, ProcessHandle> processes = new LinkedHashMap<>();
  private final Map<String, Double> before;
  private final long began;

  /** Begins. The name is that of the profiles, which a later repeat replaces. */
  Meter(BenchServers rig, Contender contender, String name) throws IOException {
    this.contender = contender;
    contender.ask("begin");
    processes.put(CONTENDER, contender.process());
    processes.putAll(rig.servers());
    processes.put("driver", ProcessHandle.current());
    if (rig.options.profile) {
      String stem = name + "-" + contender.fileName();
      profile(rig, contender.process(), stem, "dev.tally");
      ProcessHandle store = processes.get("store");
      if (store != null) {
        profile(rig, store, stem + "-store", "org.apache.cassandra");
      }
    }
    before = cpuSeconds();
    began = System.nanoTime();
  }

  /** Prints the result with its cost. Returns the most heap left after a collection, in MB. */
  long end(String result) throws IOException {
    Cost cost = stop();
    cost.print(contender.label, result);
    return cost.heapMegabytes;
  }

  /** Ends without printing. */
  Cost stop() throws IOException {
    double seconds = (System.nanoTime() - began) / 1e9;
    Map<String, Double> used = cpuSeconds();
    before.forEach((label, earlier) -> used.merge(label, -earlier, Double::sum));
    Message seen = contender.ask("end");
    StringBuilder profiles = new StringBuilder();
    for (Map.Entry<String, Profile> profile : profilesByOwnPrefix.entrySet()) {
      profiles.append(profile.getValue().end(profile.getKey()));
    }
    return new Cost(
        seconds,
        used,
        seen.number("gcMillis"),
        seen.number("heapBytes") >> 20,
        profiles.toString());
  }

  private void profile(BenchServers rig, ProcessHandle jvm, String stem, String ownPrefix)
      throws IOException {
    profilesByOwnPrefix.put(
        ownPrefix, new Profile(rig, jvm, rig.logs.resolveSibling(stem + ".collapsed")));
  }

  private Map<String, Double> cpuSeconds() {
    Map<String, Double> seconds = new LinkedHashMap<>();
    processes.forEach(
        (label, process) ->
            seconds.put(
                label, process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3));
    return seconds;
  }
}
