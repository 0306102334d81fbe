package dev.tally.event;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Jazzer's entry point. The {@code fuzz} profile of this module runs it. */
public final class DecoderFuzzTarget {
  static final long NOW = 1_735_689_600;

  /** In all, and not at once, for an event of up to 1 MiB. */
  private static final long MAX_ALLOCATED_BYTES = 64 << 20;

  /**
   * An input's first byte picks one and the rest fills it, so that most inputs get past parsing.
   */
  private static final List<String> FRAMES =
      List.of(
          "@",
          "{'type':'t',@}",
          "{'type':'t','k':'a','v':1,'a':{'b':2},'data':{@}}",
          "{'type':'t','v':1,'k':@}",
          "{'type':'t','v':1,'id':1,'k':'@'}",
          "{'type':'t','k':'a','id':1,'v':@}",
          "{'type':'t','k':'a','id':1,'v':'@'}",
          "{'type':'t','k':'a','v':1,'time':@}",
          "{'type':'t','k':'a','v':1,'time':'2024-12-31@'}",
          "{'key':'sum:@'}",
          "{'type':'t','k':'a','v':1,'items':[@]}",
          "{'type':'t','k':'a','items':[{'v':2,@}]}");

  private static final byte STRETCH = 1;
  private static final EventDecoder DECODER =
      new EventDecoder(
          Counters.of(
              "{'name':'sum','template':'sum:{k}','eventType':'t','aggregation':'sum','valueField':'v'}",
              "{'name':'nest','template':'nest:{a.b}','eventType':'t'}",
              "{'name':'other','template':'other:{k}:{id}','eventType':'t','aggregation':'distinct',"
                  + "'valueField':'v','retentionDays':7,'filter':[{'field':'v','op':'notIn','value':[3,'x']},"
                  + "{'field':'k','op':'gte','value':'a'}]}",
              "{'name':'lines','template':'lines:{k}','eventType':'t','aggregation':'percentile',"
                  + "'each':'items','valueExpression':'round(v * v / w, v)','defaults':{'w':3}}",
              "{'name':'small','template':'small','eventType':'t','filter':[{'field':'v','op':'lt','value':9}]}"),
          null);

  private DecoderFuzzTarget() {}

  /** Loads most classes before the clock starts, since instrumenting them takes seconds. */
  public static void fuzzerInitialize() {
    check("{\"type\":\"t\",\"time\":\"2025-01-01\",\"k\":\"é\",\"v\":0.5}".getBytes(UTF_8));
    check("{\"type\":".getBytes(UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] input) {
    if (input.length > 0) {
      String frame = FRAMES.get(Math.floorMod(input[0], FRAMES.size())).replace('\'', '"');
      byte[] filling = stretch(Arrays.copyOfRange(input, 1, input.length));
      check(frame.replace("@", new String(filling, ISO_8859_1)).getBytes(ISO_8859_1));
    }
  }

  /** The decoder must not throw, must bound its memory, and must agree with the tree's reading. */
  static DecodedEvent check(byte[] event) {
    long before = allocated();
    DecodedEvent decoded = DECODER.decode(event, NOW * 1_000, null, NOW);
    // Measured again before failing, since loading and instrumenting a class allocates too.
    if (allocated() - before > MAX_ALLOCATED_BYTES) {
      before = allocated();
      DECODER.decode(event, NOW * 1_000, null, NOW);
      if (allocated() - before > MAX_ALLOCATED_BYTES) {
        throw new AssertionError("Decoding allocated " + (allocated() - before) + " bytes");
      }
    }
    DECODER.check(event, NOW);
    List<String> found = new ArrayList<>();
    for (var increment : decoded.increments()) {
      if (TreeReading.COUNTERS.contains(increment.counter().name())) {
        found.add(TreeReading.counted(increment.key(), increment.value()));
      }
    }
    for (Reject reject : decoded.rejects()) {
      if (reject.counter() == null || TreeReading.COUNTERS.contains(reject.counter())) {
        found.add(reject.code().label());
      }
      if (reject.message().length() > 600) {
        throw new AssertionError("A message of " + reject.message().length() + " characters");
      }
    }
    TreeReading.of(event)
        .filter(expected -> !expected.equals(found.stream().sorted().toList()))
        .ifPresent(
            expected -> {
              throw new AssertionError("The tree gives " + expected + ", the decoder " + found);
            });
    return decoded;
  }

  /**
   * Lets a short input reach the limits: its first byte 1, which JSON never has, is followed by a
   * length and a count (~ for a megabyte), and repeats the bytes before it.
   */
  private static byte[] stretch(byte[] input) {
    for (int at = 0; at + 2 < input.length; at++) {
      if (input[at] == STRETCH) {
        int length = Math.min(at, 1 + (input[at + 1] & 7));
        int times =
            input[at + 2] == '~'
                ? 1_000_000 / Math.max(1, length)
                : 1 << (input[at + 2] & 0xFF) % 12;
        ByteArrayOutputStream event = new ByteArrayOutputStream();
        event.write(input, 0, at);
        for (int i = 0; i < times; i++) {
          event.write(input, at - length, length);
        }
        event.write(input, at + 3, input.length - at - 3);
        return event.toByteArray();
      }
    }
    return input;
  }

  private static long allocated() {
    return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
        .getCurrentThreadAllocatedBytes();
  }
}
