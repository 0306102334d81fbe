package dev.tally.settings;

import com.fasterxml.jackson.annotation.JsonValue;
import java.io.Serializable;

/** A setting that must reach no log or page. It prints masked. */
public record Secret(@JsonValue String reveal) implements Serializable {
  @Override
  public String toString() {
    return "******";
  }
}
