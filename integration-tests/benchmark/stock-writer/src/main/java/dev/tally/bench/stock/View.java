package dev.tally.bench.stock;

/** An event, as a POJO so that Flink needs no Kryo for it. */
public final class View {
  public String source = "";
  public String id = "";
  public long time;
  public long user;
  public long page;
  public long city;
  public long bytes;
}
