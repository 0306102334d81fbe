package dev.tally.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;

/** The hottest places in a JFR recording, by samples of running Java code. */
final class Profile {
  private Profile() {}

  static String summary(Path file) throws IOException {
    Map<String, Integer> threads = new HashMap<>();
    Map<String, Integer> tops = new HashMap<>();
    Map<String, Integer> owns = new HashMap<>();
    try (RecordingFile recording = new RecordingFile(file)) {
      while (recording.hasMoreEvents()) {
        RecordedEvent event = recording.readEvent();
        if (event.getEventType().getName().equals("jdk.ExecutionSample")
            && event.getStackTrace() != null) {
          List<String> stack =
              event.getStackTrace().getFrames().stream()
                  .filter(frame -> !frame.getMethod().isHidden())
                  .map(Profile::name)
                  .toList();
          RecordedThread sampled = event.getThread("sampledThread");
          String thread =
              String.valueOf(sampled == null ? null : sampled.getJavaName()).replaceAll("\\d+", "");
          threads.merge(thread.substring(0, Math.min(70, thread.length())), 1, Integer::sum);
          tops.merge(stack.stream().findFirst().orElse("(none)"), 1, Integer::sum);
          owns.merge(
              stack.stream()
                  .filter(name -> name.startsWith("dev.tally."))
                  .findFirst()
                  .orElse("(none)"),
              1,
              Integer::sum);
        }
      }
    }
    return file
        + "\n"
        + hottest("Threads", threads, 6)
        + hottest("Top frames", tops, 15)
        + hottest("Nearest frames of this project", owns, 15);
  }

  private static String name(RecordedFrame frame) {
    return frame.getMethod().getType().getName() + "." + frame.getMethod().getName();
  }

  private static String hottest(String title, Map<String, Integer> samples, int limit) {
    int all = samples.values().stream().mapToInt(Integer::intValue).sum();
    return title
        + ", of "
        + all
        + " samples\n"
        + samples.entrySet().stream()
            .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
            .limit(limit)
            .map(place -> "%6.1f%%  %s\n".formatted(100.0 * place.getValue() / all, place.getKey()))
            .collect(joining());
  }
}
