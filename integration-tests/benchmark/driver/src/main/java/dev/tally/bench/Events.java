package dev.tally.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Makes a workload's events, the same ones for every contender, and keeps their true totals. */
final class Events {
  /** Keys outside the workload's own, whose counts show when single events become visible. */
  static final int PROBES = 8;

  /** Each counter has its own field. The second sums the bytes, and the others count. */
  private static final List<String> FIELDS = List.of("user", "page", "city");

  private static final int REPEAT_ONE_IN = 20;
  private static final int SPREAD_MILLIS = 10_000;

  /** The minute in which all the events fall. */
  final Instant minute = Instant.now().truncatedTo(ChronoUnit.MINUTES).minusSeconds(60);

  private final Workload workload;
  private final SplittableRandom random = new SplittableRandom(1);
  private final int[] keys = new int[FIELDS.size()];
  private final long[][] totals = new long[FIELDS.size()][];
  private final double[] zipf;
  private final byte[][] recent = new byte[1024][];
  private final StringBuilder json = new StringBuilder();
  private long made;

  Events(Workload workload) {
    this.workload = workload;
    for (int field = 0; field < keys.length; field++) {
      keys[field] = (workload.keys() + keys.length - 1 - field) / keys.length;
      totals[field] = new long[keys[0] + PROBES];
    }
    zipf = new double[workload.zipf() ? keys[0] : 0];
    for (int rank = 0; rank < zipf.length; rank++) {
      zipf[rank] = (rank == 0 ? 0 : zipf[rank - 1]) + 1.0 / (rank + 1);
    }
  }

  /**
   * The definitions of {@code count} counters, of which the first three match. They come ten to an
   * event type, so seven others see each event and filter it out.
   */
  static List<String> counters(int count) {
    List<String> counters =
        new ArrayList<>(
            List.of(
                "{'name': 'by_user', 'template': 'user:{user}', 'eventType': 'view'}",
                "{'name': 'by_page', 'template': 'page:{page}', 'eventType': 'view', 'aggregation': 'sum', 'valueField': 'bytes'}",
                "{'name': 'by_city', 'template': 'city:{city}', 'eventType': 'view'}"));
    String other =
        "{'name': 'other%1$d', 'template': 'other%1$d:{user}', 'eventType': '%2$s', 'filter': [{'field': 'device', 'op': 'eq', 'value': 'device%1$d'}]}";
    for (int i = counters.size(); i < count; i++) {
      counters.add(other.formatted(i, i < 10 ? "view" : "type" + i / 10));
    }
    return counters;
  }

  /** With ids, one event in twenty repeats a recent one. */
  byte[] next() {
    if (workload.ids() && made >= recent.length && random.nextInt(REPEAT_ONE_IN) == 0) {
      return recent[random.nextInt(recent.length)];
    }
    return event(draw(keys[0]), draw(keys[1]), draw(keys[2]));
  }

  /** Events that touch every key once. */
  List<byte[]> sweep() {
    return IntStream.range(0, keys[0]).mapToObj(i -> event(i, i % keys[1], i % keys[2])).toList();
  }

  /** An event that adds 1 to {@link #probeKey}. */
  byte[] probe(int probe) {
    return event(keys[0] + probe, 0, 0);
  }

  String probeKey(int probe) {
    return FIELDS.get(0) + ":" + (keys[0] + probe);
  }

  long bytes() {
    return Arrays.stream(totals[1]).sum();
  }

  /** Throws unless these are the totals of exactly the events made so far. */
  void check(String what, Map<String, Long> stored) {
    int expected = 0;
    for (int field = 0; field < totals.length; field++) {
      for (int value = 0; value < totals[field].length; value++) {
        if (totals[field][value] > 0) {
          expected++;
          String key = FIELDS.get(field) + ":" + value;
          long found = stored.getOrDefault(key, 0L);
          if (found != totals[field][value]) {
            throw new IllegalStateException(
                "%s has %d for %s, and the true total is %d."
                    .formatted(what, found, key, totals[field][value]));
          }
        }
      }
    }
    if (stored.size() != expected) {
      throw new IllegalStateException(
          "%s has %d keys, and the events made %d.".formatted(what, stored.size(), expected));
    }
  }

  private int draw(int among) {
    if (!workload.zipf()) {
      return random.nextInt(among);
    }
    int found = Arrays.binarySearch(zipf, 0, among, random.nextDouble() * zipf[among - 1]);
    return found < 0 ? -found - 1 : found;
  }

  private byte[] event(int user, int page, int city) {
    int bytes = 1 + random.nextInt(5_000);
    totals[0][user]++;
    totals[1][page] += bytes;
    totals[2][city]++;
    json.setLength(0);
    json.append("{\"type\":\"view\",\"time\":")
        .append(minute.toEpochMilli() + random.nextInt(SPREAD_MILLIS));
    if (workload.ids()) {
      // An odd multiplier keeps ids unique and scatters them, as UUIDs are.
      json.append(",\"source\":\"web\",\"id\":\"")
          .append(Long.toHexString(made * 0x9E3779B97F4A7C15L))
          .append('"');
    }
    json.append(",\"data\":{\"user\":")
        .append(user)
        .append(",\"page\":")
        .append(page)
        .append(",\"city\":")
        .append(city);
    json.append(",\"bytes\":").append(bytes).append(",\"device\":\"phone\"}}");
    byte[] event = json.toString().getBytes(ISO_8859_1);
    recent[(int) (made++ % recent.length)] = event;
    return event;
  }
}
