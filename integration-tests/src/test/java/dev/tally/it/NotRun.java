package dev.tally.it;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips a test class with a banner, so that a green build does not hide what it left out. */
public final class NotRun {
  private NotRun() {}

  public static ConditionEvaluationResult because(ExtensionContext context, String reason) {
    String rule = "!".repeat(100);
    System.err.printf("%n%s%n!! NOT RUN: %s: %s%n%1$s%n%n", rule, context.getDisplayName(), reason);
    return ConditionEvaluationResult.disabled(reason);
  }
}
