package dev.tally.it.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.settings.Secret;
import java.util.UUID;

/** Secrets for tests. All share a random word, so one search finds any, or a part of one. */
public final class Passwords {
  private static final String MARK = "s" + UUID.randomUUID().toString().replace("-", "");

  private Passwords() {}

  public static Secret of(String use) {
    return new Secret(MARK + "_" + use);
  }

  public static void assertNoneIn(String place, String text) {
    assertThat(text.lines().filter(line -> line.contains(MARK)))
        .as("lines with a secret in %s", place)
        .isEmpty();
  }
}
