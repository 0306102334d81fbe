package dev.tally.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import org.slf4j.LoggerFactory;

/** A contender's main loop: commands come on standard input, and answers go to standard output. */
public final class Control {
  /** What the driver can ask of any contender, from one thread. */
  public interface Subject {
    Message start(Message command) throws Exception;

    Message status(Message command) throws Exception;

    void stop() throws Exception;

    /** Writes a job's state into the command's {@code folder}. */
    default void save(Message command) throws Exception {
      throw new UnsupportedOperationException("This contender has no state to save.");
    }
  }

  private Control() {}

  /** Ends the JVM when the input ends, so that a contender cannot outlive the driver. */
  public static void serve(Subject subject) throws IOException {
    Recorder recorder = new Recorder();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      System.out.println(answer(Message.ofLine(line), subject, recorder).toLine());
      System.out.flush();
    }
    Runtime.getRuntime().halt(0);
  }

  private static Message answer(Message command, Subject subject, Recorder recorder) {
    try {
      return switch (command.name()) {
        case "start" -> subject.start(command);
        case "status" -> subject.status(command);
        case "stop" -> {
          subject.stop();
          yield Message.DONE;
        }
        case "save" -> {
          subject.save(command);
          yield Message.DONE;
        }
        case "begin" -> recorder.begin();
        case "end" -> recorder.end();
        default -> throw new IllegalArgumentException("Unknown command " + command.name());
      };
    } catch (Exception | LinkageError e) {
      LoggerFactory.getLogger(Control.class).error("Could not {}", command.name(), e);
      Throwable root = e;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      return Message.named(Message.FAILED).with("why", root);
    }
  }
}
