package dev.tally.it.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.util.ContextInitializer;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.joran.spi.JoranException;
import java.io.ByteArrayOutputStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fails a test during which any library logs one of the {@link Passwords} at INFO or above. */
final class NoSecretLogged implements BeforeEachCallback, AfterEachCallback {
  private final LoggerContext logging = (LoggerContext) LoggerFactory.getILoggerFactory();
  private final ByteArrayOutputStream logged = new ByteArrayOutputStream();

  /** Expects a failure with no secret in its whole stack trace, which Flink's UI would show. */
  static AbstractThrowableAssert<?, ? extends Throwable> assertRefused(ThrowingCallable work) {
    Throwable failure = Assertions.catchThrowable(work);
    assertThat(failure).as("the refusal").isNotNull();
    Passwords.assertNoneIn("the error", Throwables.getStackTrace(failure));
    return assertThat(failure);
  }

  @Override
  public void beforeEach(ExtensionContext test) {
    logging.reset();
    PatternLayoutEncoder encoder = new PatternLayoutEncoder();
    encoder.setContext(logging);
    encoder.setPattern("%logger: %msg%n");
    encoder.start();
    OutputStreamAppender<ILoggingEvent> appender = new OutputStreamAppender<>();
    appender.setContext(logging);
    appender.setEncoder(encoder);
    appender.setOutputStream(logged);
    appender.start();
    logging.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.INFO);
    logging.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    LoggerFactory.getLogger(NoSecretLogged.class).info("Listening");
  }

  @Override
  public void afterEach(ExtensionContext test) throws JoranException {
    logging.reset();
    new ContextInitializer(logging).autoConfig();
    String log = logged.toString(UTF_8);
    logged.reset();
    assertThat(log).contains("Listening");
    Passwords.assertNoneIn("the log", log);
  }
}
