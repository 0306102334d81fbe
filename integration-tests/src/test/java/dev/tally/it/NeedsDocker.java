package dev.tally.it;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.testcontainers.DockerClientFactory;

/**
 * Runs a test class where Docker exists, and says loudly that it did not elsewhere. {@code
 * -Dtally.docker=true} makes a missing Docker a failure, and {@code false} leaves Docker alone.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(NeedsDocker.Check.class)
public @interface NeedsDocker {

  final class Check implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      String wanted = System.getProperty("tally.docker", "");
      if (wanted.equals("false")) {
        return NotRun.because(context, "-Dtally.docker=false was given");
      }
      return wanted.equals("true")
              || (isInstalled() && DockerClientFactory.instance().isDockerAvailable())
          ? ConditionEvaluationResult.enabled("Docker is here")
          : NotRun.because(context, "Docker is not available");
    }

    /** Spares a machine with no trace of Docker the search for it, and its page of errors. */
    private static boolean isInstalled() {
      String home = System.getProperty("user.home");
      return System.getenv("DOCKER_HOST") != null
          || Stream.of(
                  "/var/run/docker.sock",
                  System.getenv("XDG_RUNTIME_DIR") + "/docker.sock",
                  home + "/.docker/run/docker.sock",
                  home + "/.docker/desktop/docker.sock",
                  home + "/.testcontainers.properties")
              .anyMatch(file -> Files.exists(Path.of(file)));
    }
  }
}
