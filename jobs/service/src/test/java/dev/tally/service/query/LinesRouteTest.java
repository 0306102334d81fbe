package dev.tally.service.query;

import static dev.tally.bucket.LedgerLine.Kind.AMEND;
import static dev.tally.bucket.LedgerLine.Kind.EVENT;
import static dev.tally.bucket.LedgerLine.Kind.VOID;
import static dev.tally.service.query.Analyst.DAY;
import static dev.tally.service.query.Analyst.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tally.bucket.LedgerLine;
import dev.tally.counter.Counter;
import dev.tally.event.EventIds;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinesRouteTest {
  private final Analyst analyst = new Analyst();
  private final Counter counter = analyst.define("sum", ", 'itemized': true, 'retentionDays': 90");

  @AfterEach
  void close() {
    analyst.close();
  }

  @Test
  void aLineHasItsIdAndSourceApartAndItsOwnTimeOnlyIfItWasCarried() throws Exception {
    analyst.store.commit(
        counter,
        "c:k",
        List.of(
            new LedgerLine(
                NOW, NOW, EVENT, EventIds.identity("a:1", "2:é"), new BigDecimal("4E+2")),
            new LedgerLine(
                NOW, NOW - DAY, VOID, EventIds.identity(null, "u"), new BigDecimal("-0.50")),
            new LedgerLine(NOW + 1, NOW + 1, EVENT, null, BigDecimal.ONE)));

    assertThat(analyst.get("lines?counter=c&dim.k=k&fromTime=now-1h", "*/*").body())
        .isEqualTo(
            """
        {"key":"c:k","counter":"c","fromTime":1781521200,"toTime":1781525700,"lines":[\
        {"time":1781524800,"id":"2:é","source":"a:1","value":400,"kind":"event"},\
        {"time":1781524800,"id":"u","source":null,"value":-0.5,"kind":"void","eventTime":1781438400},\
        {"time":1781524801,"id":null,"source":null,"value":1,"kind":"event"}],"next":null}""");
  }

  @Test
  void csvHasEveryLineOnTheClockOfTheZoneAndNoFormula() throws Exception {
    analyst.store.commit(
        counter,
        "c:k",
        List.of(
            new LedgerLine(
                NOW, NOW - DAY, VOID, EventIds.identity("@api", "=1+1"), new BigDecimal("-4E+2")),
            new LedgerLine(NOW, NOW, AMEND, EventIds.identity(null, "a,\"b\"\nc"), BigDecimal.ONE),
            new LedgerLine(NOW, NOW, EVENT, null, BigDecimal.ONE)));

    HttpResponse<String> csv =
        analyst.get("lines?key=c:k&format=csv&limit=1&zone=Europe/Oslo", "*/*");

    assertThat(csv.headers().firstValue("Content-Type")).contains("text/csv; charset=utf-8");
    assertThat(csv.body().split("\r\n"))
        .containsExactly(
            "time,id,source,value,kind,eventTime",
            "2026-06-15T14:00:00+02:00,'=1+1,'@api,-400,void,2026-06-14T14:00:00+02:00",
            "2026-06-15T14:00:00+02:00,\"a,\"\"b\"\"\nc\",,1,amend,",
            "2026-06-15T14:00:00+02:00,,,1,event,");
  }

  @Test
  void aKeyWithoutLinesHasAnEmptyPageAndABareHeader() throws Exception {
    JsonNode page = analyst.json("lines?key=c:*");

    assertThat(page.get("lines")).isEmpty();
    assertThat(page.get("next").isNull()).isTrue();
    assertThat(page.at("/notes/0").asText()).isEqualTo(Notes.WILDCARD);
    assertThat(analyst.get("lines?key=c:k", "text/csv").body())
        .isEqualTo("time,id,source,value,kind,eventTime\r\n");
  }

  @Test
  void linesBeyondRetentionAreLeftOut() throws Exception {
    long retained = counter.shape().retainedFrom(NOW);
    add(retained - 1, 1);
    add(retained, 1);

    assertThat(analyst.json("lines?key=c:k").findValuesAsText("time"))
        .containsExactly(String.valueOf(retained));
  }

  @Test
  void aCursorOutlivesLaterLinesAndNeverWidensTheRange() throws Exception {
    add(NOW - 10, 2);
    String after = "&after=" + analyst.json("lines?key=c:k&limit=1").get("next").asText();
    add(NOW - 20, 1);
    add(NOW - 10, 1);
    add(NOW, 1);

    assertThat(analyst.json("lines?key=c:k" + after).get("lines")).hasSize(3);
    assertThat(analyst.get("lines?key=c:k" + after, "text/csv").body()).hasLineCount(4);
    assertThat(analyst.json("lines?key=c:k&fromTime=now" + after).get("lines")).hasSize(1);
    assertThat(analyst.json("lines?key=c:k&toTime=now-1h" + after).get("lines")).isEmpty();
  }

  @Test
  void aQuietDayCostsOneQueryAndAPageReadsOnlyTheDaysThatItNeeds() throws Exception {
    for (int day = 1; day <= 60; day++) {
      for (int hour = 0; hour < 10; hour++) {
        add(NOW - day * DAY + hour * 3_600L, 3);
      }
    }

    assertThat(analyst.json("lines?key=c:k").get("lines")).hasSize(100);
    assertThat(analyst.store.lineReads).hasSize(4);
    analyst.store.lineReads.clear();
    analyst.store.scanReads.clear();
    assertThat(analyst.get("lines?key=c:k", "text/csv").body()).hasLineCount(1 + 1_800);
    assertThat(analyst.store.lineReads).hasSize(60);
    assertThat(analyst.store.scanReads).hasSizeLessThan(8);
    assertThat(analyst.store.reads).isEmpty();
  }

  @Test
  void csvIsRefusedOrVisiblyBrokenIfTheStoreFails() throws Exception {
    for (int day = 1; day <= 40; day++) {
      add(NOW - day * DAY, 500);
    }
    analyst.store.flakyKeys = key -> analyst.store.lineReads.size() > 20;

    assertThatThrownBy(() -> analyst.get("lines?key=c:k", "text/csv"))
        .isInstanceOf(IOException.class);
    analyst.isRefused("lines?key=c:k&format=csv", 503, "unavailable");
  }

  @ParameterizedTest
  @CsvSource({
    "key=c:k&after=x,                         400, is not the next",
    "key=c:k&after=1.Yzpr,                    400, is not the next",
    "key=c:k&after=1.YzphYmNkZWZnaGlqa2xtbg,  400, is not the next",
    "key=c:k&after=1.AAAAAAAAAAD__________w,  400, is not the next",
    "key=c:k&after=2.AAAAAAAAAAAAAAAAAAAAAA,  400, is not the next",
    "key=c:k&limit=1001,                      400, from 1 to 1000",
    "key=c:k&format=xml,                      400, is not one of",
    "counter=c,                               400, needs",
    "key=other:k,                             404, unknown_counter"
  })
  void badRequestsNameTheirCause(String query, int status, String cause) throws Exception {
    analyst.isRefused("lines?" + query, status, cause);
  }

  @Test
  void aCounterThatIsNotItemizedSaysSo() throws Exception {
    analyst.define("sum", "");

    analyst.isRefused("lines?key=c:k", 400, "is not itemized");
  }

  private void add(long time, int lines) {
    analyst.store.commit(
        counter,
        "c:k",
        Collections.nCopies(lines, new LedgerLine(time, time, EVENT, "0:e", BigDecimal.ONE)));
  }
}
