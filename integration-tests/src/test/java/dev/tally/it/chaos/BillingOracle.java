package dev.tally.it.chaos;

import dev.tally.it.billing.BilledLine;
import dev.tally.it.chaos.BillingLoad.Action;
import dev.tally.it.chaos.BillingLoad.Sent;
import dev.tally.it.chaos.BillingLoad.Usage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The lines that one id's records may leave in one counter, by the manual's rules and with none of
 * Tally's code. A record that was sent while a close or an erasure was under way may fall on either
 * side of it, so there can be several outcomes. Every other record has just one.
 *
 * @param closings in the order of their rounds
 * @param erasures by customer
 */
record BillingOracle(String counter, Rules rules, List<Span> closings, Map<String, Span> erasures) {
  /** Any order would do, to compare two lists. */
  static final Comparator<BilledLine> ORDER = Comparator.comparing(BilledLine::toString);

  enum Rules {
    /** Itemized, and rejects what is late. */
    REJECT,
    /** Itemized, and carries what is late. */
    CARRY,
    /** Not itemized, and rejects what is late. */
    PLAIN
  }

  /** What an id adds at present, and at which second. */
  private record Charge(Usage usage, long time, boolean erased) {}

  /** An id has no charge or one. */
  private record State(boolean spent, List<Charge> charges, List<BilledLine> lines) {}

  /** Each is sorted by {@link #ORDER}. */
  Set<List<BilledLine>> outcomes(List<Sent> history) {
    Set<State> states = Set.of(new State(false, List.of(), List.of()));
    for (Sent sent : history) {
      Set<State> next = new HashSet<>();
      for (State state : states) {
        for (long closedBefore : edgesMet(sent)) {
          for (boolean erased : erasedOrNot(sent)) {
            next.add(after(state, sent, closedBefore, erased));
          }
        }
      }
      states = next;
    }
    return states.stream()
        .map(state -> state.lines.stream().sorted(ORDER).toList())
        .collect(Collectors.toSet());
  }

  private List<Long> edgesMet(Sent sent) {
    List<Long> edges = new ArrayList<>(List.of(0L));
    for (int round = 0; round < closings.size(); round++) {
      if (closings.get(round).precedes(sent.span())) {
        edges.clear();
      }
      if (!sent.span().precedes(closings.get(round))) {
        edges.add(BillingLoad.edge(round));
      }
    }
    return edges;
  }

  private List<Boolean> erasedOrNot(Sent sent) {
    Span erasure = erasures.get(sent.usage().customer());
    if (erasure == null || erasure.precedes(sent.span())) {
      return List.of(false);
    }
    return sent.span().precedes(erasure) ? List.of(true) : List.of(true, false);
  }

  private State after(State state, Sent sent, long closedBefore, boolean erased) {
    Usage usage = sent.usage();
    boolean adds = sent.action() != Action.VOID;
    boolean ignored =
        sent.action() == Action.EVENT
            ? state.spent
            : rules == Rules.PLAIN
                || (adds && state.charges.stream().anyMatch(old -> old.usage.equals(usage)));
    boolean late =
        (adds && usage.time() < closedBefore)
            || state.charges.stream().anyMatch(old -> old.time < closedBefore);
    if (ignored || (late && rules != Rules.CARRY)) {
      return state;
    }
    List<BilledLine> lines = new ArrayList<>(state.lines);
    for (Charge old : state.charges) {
      if (!old.erased) {
        lines.add(line(sent.id(), Action.VOID, old.usage, Math.max(old.time, closedBefore)));
      }
    }
    if (!adds) {
      return new State(true, List.of(), lines);
    }
    Charge charge = new Charge(usage, Math.max(usage.time(), closedBefore), erased);
    if (!erased) {
      lines.add(line(sent.id(), sent.action(), usage, charge.time));
    }
    return new State(true, List.of(charge), lines);
  }

  private BilledLine line(String id, Action action, Usage usage, long time) {
    String key = counter + ":" + usage.region() + ":" + usage.customer();
    if (rules == Rules.PLAIN) {
      return bucket(key, time / 900 * 900, usage.value());
    }
    BigDecimal value = action == Action.VOID ? usage.value().negate() : usage.value();
    return new BilledLine(
        key, time, id, action.name().toLowerCase(Locale.ROOT), value, usage.time());
  }

  /** A plain counter has no lines. Its key ends with the value, so each bucket shows one event. */
  static BilledLine bucket(String key, long quarter, BigDecimal value) {
    return new BilledLine(key, quarter, "", "event", value, quarter);
  }
}
