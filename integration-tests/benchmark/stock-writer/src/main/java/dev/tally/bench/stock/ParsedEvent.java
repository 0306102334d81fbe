package dev.tally.bench.stock;

/** An event, as a POJO so that Flink needs no Kryo for it. */
public final class ParsedEvent {
  /** An event of another type only moves the watermark. */
  public boolean isCounted;

  public String source = "";
  public String id = "";
  public long timeMillis;
  public long cents;

  /** The value of each counter's key field. */
  public String[] keyValues = {};
}
