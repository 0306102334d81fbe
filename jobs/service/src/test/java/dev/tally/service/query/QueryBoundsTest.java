package dev.tally.service.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.json.InvalidInput;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryBoundsTest {
  private static final Instant NOW = Instant.parse("2025-03-30T10:07:30Z");

  @ParameterizedTest
  @CsvSource({
    ",                     ,                 UTC,            1970-01-01T00:00, 2025-03-30T10:15",
    "0,                    now,              UTC,            1970-01-01T00:00, 2025-03-30T10:15",
    "now,                  now,              UTC,            2025-03-30T10:00, 2025-03-30T10:15",
    "now-30m,              now-0m,           UTC,            2025-03-30T09:30, 2025-03-30T10:00",
    "now-000000002h,       now-1h,           UTC,            2025-03-30T08:00, 2025-03-30T09:00",
    "now-1w,               now-2h,           UTC,            2025-03-23T10:00, 2025-03-30T08:00",
    "now-1d,               today,            Europe/Oslo,    2025-03-29T10:00, 2025-03-29T23:00",
    "this-week,            ,                 Europe/Oslo,    2025-03-23T23:00, 2025-03-30T10:15",
    "this-week,            ,                 Etc/GMT-14,     2025-03-30T10:00, 2025-03-30T10:15",
    "this-month,           this-week,        Asia/Kolkata,   2025-02-28T18:30, 2025-03-23T18:30",
    "today,                ,                 Asia/Kathmandu, 2025-03-29T18:15, 2025-03-30T10:15",
    "2025-03-30,           2025-03-31,       Europe/Oslo,    2025-03-29T23:00, 2025-03-30T22:00",
    "2024-09-24T22:03:50Z, 1727400000000,    Asia/Tokyo,     2024-09-24T22:00, 2024-09-27T01:15",
    "2025-01-01 00:03,     2025-01-01 00:07, UTC,            2025-01-01T00:00, 2025-01-01T00:00",
    "1900-01-01,           9999-12-31,       UTC,            1900-01-01T00:00, 9999-12-31T00:00",
    ",                     1960-01-01,       UTC,            1960-01-01T00:00, 1960-01-01T00:00",
  })
  void everyFormIsFloored(String from, String to, String zone, String start, String end) {
    assertThat(QueryBounds.read(from, to, QueryBounds.zone(zone), NOW))
        .extracting(QueryBounds::from, QueryBounds::to)
        .containsExactly(unix(start), unix(end));
  }

  @ParameterizedTest
  @CsvSource({
    "last week,                 ,                 fromTime:",
    "now-,                      ,                 fromTime:",
    "now-h,                     ,                 fromTime:",
    "now--1h,                   ,                 fromTime:",
    "now-1000000000m,           ,                 fromTime:",
    "now-1y,                    ,                 fromTime:",
    "now-99999999999999999999w, ,                 fromTime:",
    "1e999999999,               ,                 fromTime:",
    ",                          2025-02-30,       toTime:",
    "2025-01-01 00:07,          2025-01-01 00:03, is before fromTime",
    "2030-01-01,                ,                 is before fromTime",
    "2025-01-01T08:00:00 08:00, ,                 %2B",
  })
  void aBadBoundIsNamed(String from, String to, String cause) {
    assertThatThrownBy(() -> QueryBounds.read(from, to, ZoneOffset.UTC, NOW))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    ",        2025-03-28T23:59:59.999Z, Asia/Tokyo,  next midnight",
    ",        2025-03-28 23:59,         Europe/Oslo, next midnight",
    ",        1743202799,               Europe/Oslo, next midnight",
    ",        1743202799,               UTC,",
    ",        2025-03-28 23:45,         UTC,",
    ",        2025-03-28T10:23:59Z,     UTC,",
    "now-10m, ,                         UTC,         further back",
    "now-15m, now,                      UTC,         further back",
    "today,   now-100m,                 UTC,         further back",
    "now-90m, now-0m,                   UTC,",
    "now-1h,  ,                         UTC,",
  })
  void aSurprisingFloorIsNoted(String from, String to, String zone, String note) {
    assertThat(QueryBounds.read(from, to, QueryBounds.zone(zone), NOW).notes())
        .hasSize(note == null ? 0 : 1)
        .allMatch(sentence -> sentence.contains(note));
  }

  private static long unix(String utc) {
    return Instant.parse(utc + ":00Z").getEpochSecond();
  }
}
