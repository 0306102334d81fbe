package dev.tally.service.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/**
 * Some events from all over a file. They are drawn by lot, since every nth row of a file that
 * repeats a pattern may be of one kind. The same file gives the same sample.
 */
final class SpreadSample {
  static final int MAX_EVENTS = 500;
  static final int MAX_BYTES = 256 << 10;

  private record Drawn(double lot, long number, String event, int bytes) {}

  private final SplittableRandom lots = new SplittableRandom(1);
  private final PriorityQueue<Drawn> kept =
      new PriorityQueue<>(Comparator.comparingDouble(Drawn::lot).reversed());
  private double lostFrom = 1;
  private long offered;
  private int bytes;

  void offer(byte[] event) {
    double lot = lots.nextDouble();
    // One huge event would push out all others.
    if (lot >= lostFrom || event.length > MAX_BYTES / 2) {
      return;
    }
    kept.add(new Drawn(lot, offered++, new String(event, UTF_8), event.length));
    bytes += event.length;
    while (kept.size() > MAX_EVENTS || bytes > MAX_BYTES) {
      Drawn lost = kept.remove();
      bytes -= lost.bytes;
      lostFrom = lost.lot;
    }
  }

  /** In the file's order. */
  List<String> events() {
    return kept.stream().sorted(Comparator.comparingLong(Drawn::number)).map(Drawn::event).toList();
  }
}
