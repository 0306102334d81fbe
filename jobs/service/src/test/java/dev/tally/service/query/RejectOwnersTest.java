package dev.tally.service.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tally.counter.Catalog;
import dev.tally.counter.CounterRecord;
import dev.tally.json.Json;
import dev.tally.kafka.RejectedEvent;
import dev.tally.kafka.RejectedTail.FoundReject;
import dev.tally.record.RecordContent;
import dev.tally.service.http.CatalogGate;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RejectOwnersTest {
  private static final CounterRecord FIRST = record(1, "rides", 100);
  private static final CounterRecord SECOND = record(2, "rides", 200);

  @Test
  void aReusedNameHasOnlyItsOwnRejects() {
    RejectOwners owners = owners(FIRST.keptUntil(999), SECOND);
    // The job wrote this one before it had heard of the delete.
    assertThat(isListed(owners, "rides", 1, 201)).isFalse();
    assertThat(marks(owners, 1, 201)).isEqualTo("{'formerCounter':true}");
    assertThat(isListed(owners, "rides", 2, 199)).isTrue();
    assertThat(marks(owners, 2, 199)).isEqualTo("{}");
  }

  @Test
  void aRenamedCounterTakesItsRejectsAlong() {
    RejectOwners owners = owners(record(1, "trips", 100), SECOND);
    assertThat(isListed(owners, "trips", 1, 150)).isTrue();
    assertThat(isListed(owners, "rides", 1, 150)).isFalse();
    assertThat(marks(owners, 1, 150)).isEqualTo("{'renamedTo':'trips'}");
  }

  @Test
  void aRestoredCounterHasItsRejectsAgainAndNotThoseOfItsStandIn() {
    RejectOwners owners = owners(FIRST, SECOND.purged());
    assertThat(isListed(owners, "rides", 1, 150)).isTrue();
    assertThat(isListed(owners, "rides", 2, 250)).isFalse();
  }

  @Test
  void aRejectOfAnEarlierReleaseGoesByItsTime() {
    RejectOwners owners = owners(FIRST.purged(), SECOND);
    assertThat(isListed(owners, "rides", null, 199)).isFalse();
    assertThat(marks(owners, null, 199)).isEqualTo("{'formerCounter':true}");
    assertThat(isListed(owners, "rides", null, 200)).isTrue();
    assertThat(marks(owners, null, 200)).isEqualTo("{}");
  }

  @Test
  void aNameThatNoCounterHasStillFindsItsRejects() {
    RejectOwners owners = owners(FIRST.purged());
    assertThat(isListed(owners, "rides", 1, 150)).isTrue();
    assertThat(isListed(owners, "trips", 1, 150)).isFalse();
  }

  @Test
  void aCounterThatOnlyTheJobKnowsIsNotFormer() {
    assertThat(marks(owners(FIRST.purged()), 2, 250)).isEqualTo("{}");
  }

  @Test
  void whileTheCountersCannotBeReadTheNameDecides() {
    var unread = new CatalogGate(new CompletableFuture<>(), () -> Catalog.EMPTY);
    assertThat(RejectOwners.by("rides", unread).test(reject(1), Instant.EPOCH)).isTrue();
    assertThat(RejectOwners.by("trips", unread).test(reject(1), Instant.EPOCH)).isFalse();
    assertThat(RejectOwners.ifKnown(unread)).isNull();
  }

  /** Whether the list of {@code asked} has a reject that was written under the name "rides". */
  private static boolean isListed(
      RejectOwners owners, String asked, @Nullable Integer id, long second) {
    return RejectOwners.by(asked, owners::catalog).test(reject(id), Instant.ofEpochSecond(second));
  }

  private static RejectedEvent reject(@Nullable Integer id) {
    return new RejectedEvent(
        "bad_field", "", "t-0@1", "rides", id, RecordContent.of(new byte[0]), false);
  }

  private static String marks(RejectOwners owners, @Nullable Integer id, long second) {
    ObjectNode json = Json.object();
    Instant at = Instant.ofEpochSecond(second);
    owners.mark(
        new FoundReject("bad_field", "", "t-0@1", "rides", id, "", Map.of(), false, at), json);
    return json.toString().replace('"', '\'');
  }

  private static CounterRecord record(int id, String name, long since) {
    return new CounterRecord(
        id, MemoryStore.counter(id, name, "count", "").definition(), null, false, "", since);
  }

  private static RejectOwners owners(CounterRecord... records) {
    return new RejectOwners(
        Catalog.EMPTY.with(Stream.of(records).map(one -> new Catalog.Entry(one, 1)).toList()));
  }
}
