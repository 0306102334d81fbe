package dev.tally.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** How to run one server of the local stack. {@link ServerProcess} does the running. */
public interface Server {
  /** Its name in {@code endpoints.json}, and that of its log. */
  String name();

  /** The working folder of its process. */
  Path folder();

  /** Readies the folder for a start, the first or a later one, and gives the command line. */
  List<String> prepare(Path log) throws IOException, InterruptedException;

  /** Whether it takes clients now. Returns within a few seconds. */
  boolean isReady();
}
