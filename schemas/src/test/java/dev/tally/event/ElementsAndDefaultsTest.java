package dev.tally.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Single quotes stand for double ones. */
class ElementsAndDefaultsTest {
  private static final String SUM = "'aggregation':'sum','valueField':'v'";

  private final EventDecoder decoder =
      new EventDecoder(
          Counters.of(
              counter("items", "{k}", SUM + ",'each':'items'"),
              counter("paths", "{o.items.k}", "'each':'o.items'"),
              counter("tags", "{tags}", "'each':'tags'"),
              counter("tagged", "{tags}", "'each':'tags','defaults':{'tags':'none'}"),
              counter(
                  "paid",
                  "{k}",
                  "'each':'items','filter':[{'field':'status','op':'eq','value':'paid'},"
                      + "{'field':'k','op':'ne','value':'tip'}]"),
              counter("filled", "{k}", SUM + ",'defaults':{'k':'none','v':0,'value':5}"),
              counter(
                  "eu",
                  "all",
                  "'defaults':{'r':'eu'},'filter':[{'field':'r','op':'eq','value':'eu'}]"),
              counter(
                  "prices",
                  "all",
                  "'aggregation':'distinct','valueExpression':'v * 2','each':'items'"),
              counter("buyers", "all", "'aggregation':'distinct','valueField':'v','each':'items'")),
          null);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          items  | 'items':[{'k':'a','v':1},{'k':'b','v':2},{'k':'a','v':4}] | a=1 b=2 a=4
          items  | 'items':[{'v':1},{'k':'b'},{'k':null},7,null],'k':'e','v':9 | e=1 b=9 e=9 e=9 e=9
          items  | 'items':[{'k':'out','v':1}],'data':{'items':[{'k':'in','v':1}]} | in=1
          items  | 'data':{'items':[{'k':'in','v':1}]},'items':[{'k':'out','v':1}] | in=1
          items  | 'é':'東京','items' : [ {'x':[{'k':'deep'}],'k':'a','v':1} ]  | a=1
          items  | 'items':[]                                                |
          items  | 'items':[{'k':'a','v':1},{'k':'b'}]                       | missing_field
          items  | 'items':[{'k':'a','v':1},{'k':'b','v':'x'}]               | bad_field
          items  | 'k':'a','v':1                                             | missing_field
          items  | 'items':null                                              | missing_field
          items  | 'items':''                                                | missing_field
          items  | 'items':{'k':'a','v':1}                                   | bad_field
          items  | 'items':[{'k':'a','v':1}],'data':{'items':'x'}            | bad_field
          items  | 'items':[{'k':'a','v':1}],'time':'soon'                   | bad_time
          paths  | 'o':{'items':[{'k':'a'},{'k':'b'}]}                       | a=1 b=1
          tags   | 'tags':['a',7.0,true,{'tags':'own'}]                      | a=1 7=1 true=1 own=1
          tags   | 'tags':['a',null]                                         | missing_field
          tags   | 'tags':['a',['b']]                                        | bad_field
          tagged | 'tags':['a',null,'']                                      | a=1 none=1 none=1
          tagged | 'x':1                                                     | none=1
          tagged | 'tags':[]                                                 |
          paid   | 'status':'paid','items':[{'k':'a'},{'k':'tip'},{'status':'void'}] | a=1
          paid   | 'status':'void','items':[{'k':'a'},{'k':'b','status':'paid'}] | b=1
          paid   | 'status':'void','time':'soon','items':[{'k':'a'}]         |
          paid   | 'status':'void'                                           |
          paid   | 'status':'paid'                                           | missing_field
          paid   | 'x':1                                                     | missing_field
          filled | 'k':'a','v':3                                             | a=3
          filled | 'k':'','v':null                                           | none=0
          filled | 'v':'x'                                                   | bad_field
          eu     | 'r':''                                                    | all=1
          eu     | 'x':1                                                     | all=1
          eu     | 'r':'us'                                                  |
          prices | 'items':[{'v':1.50},{'v':'1.5'},{'v':50}]                 | all=3 all=3 all=100
          """)
  void anEventComesToThis(String type, String members, String outcome) {
    // The reader keeps nothing of the event before, with or without a byte order mark.
    for (String mark : List.of("", "\uFEFF")) {
      decode("{'type':'" + type + "','status':'paid','items':[{'k':'z','v':8}],'tags':['z']}");
      assertThat(outcome(decode(mark + "{'type':'" + type + "'," + members + "}")))
          .isEqualTo(outcome == null ? "" : outcome);
    }
  }

  @Test
  void aDirectKeyHasNoElementsAndTakesADefaultValue() {
    assertThat(outcome(decode("{'key':'items:a','value':2}"))).isEqualTo("a=2");
    assertThat(outcome(decode("{'key':'filled:a'}"))).isEqualTo("a=5");
  }

  @Test
  void aRejectNamesTheElement() {
    assertThat(decode("{'type':'items','items':[{'k':'a','v':1},{'k':'b'}]}").rejects())
        .extracting(Reject::message)
        .containsExactly("The field \"v\" is absent or null (in element 2 of \"items\")");
  }

  @Test
  void anArrayHasUpToTenThousandElements() {
    assertThat(decode("{'type':'tags','tags':[" + "1,".repeat(9_999) + "1]}").increments())
        .hasSize(10_000);
    assertThat(outcome(decode("{'type':'tags','tags':[" + "1,".repeat(10_000) + "1]}")))
        .isEqualTo("too_large");
  }

  /** Read again for each element, the text would cost ten gigabytes. */
  @Test
  void aLongValueOfTheEventIsReadOnceForAllElements() {
    String rest = "':'" + "e\u0301".repeat(300_000) + "','items':[" + "{},".repeat(9_999) + "{}]}";
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(outcome(decode("{'type':'paid','status" + rest))).isEmpty();
    assertThat(outcome(decode("{'type':'buyers','v" + rest))).isEqualTo("too_large");
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100 << 20);
  }

  private static String counter(String name, String part, String more) {
    return "{'name':'%s','template':'%1$s:%s','eventType':'%1$s',%s}".formatted(name, part, more);
  }

  private DecodedEvent decode(String event) {
    long now = DecoderFuzzTarget.NOW;
    return decoder.decode(event.replace('\'', '"').getBytes(UTF_8), now * 1_000, null, now);
  }

  private static String outcome(DecodedEvent decoded) {
    return Stream.concat(
            decoded.increments().stream()
                .map(
                    one ->
                        one.key().split(":", 2)[1]
                            + "="
                            + (one.member() == null ? one.value() : one.member())),
            decoded.rejects().stream().map(reject -> reject.code().label()))
        .collect(Collectors.joining(" "));
  }
}
