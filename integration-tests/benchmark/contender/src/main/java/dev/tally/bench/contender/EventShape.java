package dev.tally.bench.contender;

import java.util.List;

/** A type of event and the counters that take it, on which the driver and the writers agree. */
public enum EventShape {
  VIEW("view", "revenue", new Rule("user", false), new Rule("page", true), new Rule("city", false)),
  PAYMENT(
      "payment",
      "amount",
      new Rule("user", true),
      new Rule("merchant", true),
      new Rule("card", false)),
  FLIGHT("flight", "distance", new Rule("aircraft", true)),
  /** Its amount is its {@code quantity} times its {@code price}. */
  ORDER("order", "amount", new Rule("product", true));

  /** A counter whose keys are {@code field:value}. It sums the amount, or else counts. */
  public record Rule(String field, boolean isSum) {}

  public final String type;

  /** The field that is summed. It has two decimal places. */
  public final String amountField;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  public final List<Rule> rules;

  EventShape(String type, String amountField, Rule... rules) {
    this.type = type;
    this.amountField = amountField;
    this.rules = List.of(rules);
  }
}
