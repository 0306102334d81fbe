package dev.tally.files;

/** How counters read a field. Where two differ, the later constant holds. */
public enum FieldKind {
  TEXT,
  BOOLEAN,
  NUMBER
}
