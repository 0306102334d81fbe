package dev.tally.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The JIT compilers of the JVMs that a read passes through, as Linux accounts for them. */
record ReadCompilers(List<ProcessHandle> jvms) {
  private static final double TICKS_PER_SECOND = 100;

  /** In a thread's {@code stat}, counted from the field after its name. */
  private static final int USER_TICKS = 11;

  /** The contender, the load and the store, if that is on this machine. */
  static ReadCompilers of(BenchServers rig, Contender reader) {
    return new ReadCompilers(
        Stream.concat(
                Stream.of(reader.process(), ProcessHandle.current()),
                Stream.ofNullable(rig.servers().get("store")))
            .toList());
  }

  double cpuSeconds() throws IOException {
    long ticks = 0;
    for (ProcessHandle jvm : jvms) {
      try (Stream<Path> threads = Files.list(Path.of("/proc/" + jvm.pid() + "/task"))) {
        ticks += threads.mapToLong(ReadCompilers::compilerTicks).sum();
      }
    }
    return ticks / TICKS_PER_SECOND;
  }

  private static long compilerTicks(Path thread) {
    try {
      String stat = Files.readString(thread.resolve("stat"));
      return stat.contains("CompilerThre")
          ? Long.parseLong(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[USER_TICKS])
          : 0;
    } catch (IOException threadHasEnded) {
      return 0;
    }
  }
}
