package dev.tally.bucket;

/** One stretch of time at one grain, starting at a Unix second. */
public record Bucket(Grain grain, long start) {
  public static Bucket containing(Grain grain, long time) {
    return new Bucket(grain, grain.floor(time));
  }
}
