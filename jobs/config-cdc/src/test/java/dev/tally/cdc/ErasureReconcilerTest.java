package dev.tally.cdc;

import static dev.tally.counter.Erasure.forgotten;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.counter.Catalog;
import dev.tally.counter.Erasure;
import dev.tally.counter.InputCut;
import dev.tally.mysql.ErasureRow;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ErasureReconcilerTest {
  private Catalog topic = Catalog.EMPTY;
  private ErasureReconciler reconciler = new ErasureReconciler(topic);

  @Test
  void eachIsPublishedOnceWhetherTheBinlogOrASnapshotRepeatsIt() {
    assertThat(apply(asked(1), asked(2))).containsExactly(asked(1), asked(2));
    assertThat(apply(asked(2))).isEmpty();
    assertThat(restartWith(asked(1), asked(2), asked(3))).containsExactly(asked(3));
    assertThat(restartWith()).isEmpty();
  }

  @Test
  void aForgottenOneIsNeverRevived() {
    apply(asked(1), asked(2), asked(3));
    assertThat(apply(forgotten(1))).containsExactly(forgotten(1));
    assertThat(restartWith(forgotten(1), asked(2), forgotten(3))).containsExactly(forgotten(3));

    assertThat(apply(asked(1), asked(3))).isEmpty();
    assertThat(restartWith(asked(1), asked(2), asked(3))).isEmpty();
    assertThat(topic.erasures())
        .map(Catalog.ErasureEntry::erasure)
        .containsExactly(asked(2), forgotten(3));
  }

  @Test
  void aNewTopicGetsOnlyTheLastOfTheForgotten() {
    assertThat(apply(forgotten(1), asked(2), forgotten(3), forgotten(4)))
        .containsExactly(asked(2), forgotten(4));
  }

  @Test
  void anEditOfAPublishedRequestChangesNothing() {
    apply(asked(1));
    assertThat(apply(new Erasure(1, 0, Map.of("customer", "other"), InputCut.NONE))).isEmpty();
  }

  @Test
  void aRowThatTallyDidNotWriteErasesNothing() {
    String everyKey = new Erasure(3, 0, Map.of("customer", ""), InputCut.NONE).toJson();
    List<ErasureRow> rows =
        List.of(
            new ErasureRow(1, "acme"),
            new ErasureRow(2, asked(9).toJson()),
            new ErasureRow(3, everyKey),
            new ErasureRow(4, ""),
            new ErasureRow(99, "{}"));

    assertThat(reconciler.apply(rows)).isEmpty();
    assertThat(apply(asked(5))).containsExactly(asked(5));
  }

  @Test
  void aLaterReleasesErasureStopsTheJob() {
    String later = asked(1).toJson().replace("\"format\":1", "\"format\":2");

    assertThatThrownBy(() -> reconciler.apply(List.of(new ErasureRow(1, later))))
        .hasMessageContaining("format version 2")
        .hasMessageNotContaining("acme");
  }

  private static Erasure asked(long id) {
    return new Erasure(id, 0, Map.of("customer", "acme" + id), InputCut.NONE);
  }

  private List<Erasure> restartWith(Erasure... table) {
    reconciler = new ErasureReconciler(topic);
    return apply(table);
  }

  private List<Erasure> apply(Erasure... written) {
    List<Erasure> decided =
        reconciler.apply(
            Stream.of(written).map(one -> new ErasureRow(one.id(), one.toJson())).toList());
    for (Erasure erasure : decided) {
      topic = topic.withErasures(List.of(new Catalog.ErasureEntry(erasure, topic.version() + 1)));
    }
    return decided;
  }
}
