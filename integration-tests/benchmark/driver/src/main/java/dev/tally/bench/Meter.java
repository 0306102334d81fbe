package dev.tally.bench;

import static java.util.stream.Collectors.joining;

import dev.tally.bench.contender.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a measurement costs: each process's CPU, the contender's heap and, if asked, a profile. */
final class Meter {
  private final Contender contender;
  private final @Nullable Path profile;
  private final Map<String, ProcessHandle> processes = new LinkedHashMap<>();
  private final Map<String, Duration> before = new HashMap<>();
  private final long began;

  /** Begins. The name is that of the profile, which a later repeat replaces. */
  Meter(BenchServers rig, Contender contender, String name) throws IOException {
    this.contender = contender;
    profile =
        rig.options.profile
            ? rig.logs.resolveSibling(name + "-" + contender.fileName() + ".jfr")
            : null;
    contender.ask(
        profile == null ? Message.named("begin") : Message.named("begin").with("profile", profile));
    processes.put("contender", contender.process());
    processes.putAll(rig.servers());
    processes.put("driver", ProcessHandle.current());
    processes.forEach((label, process) -> before.put(label, cpu(process)));
    began = System.nanoTime();
  }

  /** Prints the result with its cost. Returns the most heap left after a collection, in MB. */
  long end(String result) throws IOException {
    double seconds = (System.nanoTime() - began) / 1e9;
    String used =
        processes.entrySet().stream()
            .map(
                process ->
                    "%s %.1f"
                        .formatted(
                            process.getKey(),
                            cpu(process.getValue()).minus(before.get(process.getKey())).toMillis()
                                / 1e3))
            .collect(joining(", "));
    Message seen = contender.ask("end");
    long heap = seen.number("heapBytes") >> 20;
    System.out.printf(
        "   %s: %s%n      CPU seconds in %.1f s: %s; GC %d ms, heap %d MB%n",
        contender.label, result, seconds, used, seen.number("gcMillis"), heap);
    if (profile != null) {
      System.out.print(Profile.summary(profile).indent(6));
    }
    return heap;
  }

  private static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElse(Duration.ZERO);
  }
}
