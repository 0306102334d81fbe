package dev.tally.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tally.bucket.LedgerLine;
import dev.tally.event.EventIds;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LedgerPageTest {
  private static final long DAY = 86_400;

  @Test
  void allNamesEachPageOfEachLineOnce() {
    NavigableMap<Long, Long> counts =
        new TreeMap<>(
            Map.of(
                DAY, 513L, DAY + 900, 512L, DAY + 1_800, 70_000L, 3 * DAY + 900, 1L, 4 * DAY, 1L));
    Set<LedgerPage> used = new HashSet<>();
    counts.forEach(
        (quarter, lines) ->
            LongStream.range(0, lines)
                .forEach(line -> used.add(LedgerPage.of(1, "k", quarter, line))));

    assertThat(LedgerPage.all(1, "k", counts))
        .toIterable()
        .hasSize(6)
        .containsExactlyInAnyOrderElementsOf(used);
    assertThat(LedgerPage.all(1, "k", new TreeMap<>())).isExhausted();
  }

  @Test
  void aBlockKeepsItsBytes() {
    List<LedgerLine> lines =
        List.of(
            new LedgerLine(900, 900, LedgerLine.Kind.EVENT, null, new BigDecimal("1.5")),
            new LedgerLine(900, 7, LedgerLine.Kind.VOID, "1:sé", new BigDecimal(-2)),
            new LedgerLine(900, 900, LedgerLine.Kind.AMEND, "0:x", BigDecimal.ZERO));
    String stored =
        "01" + "0001010f" + "3100000000000000070005313a73c3a90001fe" + "220003303a78000100";

    LedgerBlock block = LedgerBlock.first(lines, 10);

    assertThat(block.last()).isEqualTo(12);
    assertThat(HexFormat.of().formatHex(block.bytes())).isEqualTo(stored);
    assertThat(block.lines()).isEqualTo(lines);
  }

  @Test
  void aBlockOfTheLongestLinesStaysWithinItsLimit() {
    String identity = EventIds.identity("東", "京".repeat(EventIds.MAX_ITEMIZED_CHARS - 1));
    LedgerLine line =
        new LedgerLine(
            900,
            7,
            LedgerLine.Kind.EVENT,
            identity,
            new BigDecimal("-" + "9".repeat(38) + "." + "9".repeat(38)));

    LedgerBlock block = LedgerBlock.first(Collections.nCopies(9, line), 0);

    assertThat(EventIds.fitsALine(identity)).isTrue();
    assertThat(block.bytes().length).isLessThanOrEqualTo(LedgerBlock.MAX_BYTES);
    assertThat(block.lines()).containsExactly(line, line);
  }
}
