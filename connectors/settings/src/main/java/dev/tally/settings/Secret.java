package dev.tally.settings;

import java.io.Serializable;

/** A setting that must reach no log or page. It prints masked. */
public record Secret(String reveal) implements Serializable {
  @Override
  public String toString() {
    return "******";
  }
}
