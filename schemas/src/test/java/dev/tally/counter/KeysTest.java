package dev.tally.counter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.json.InvalidInput;
import java.text.Normalizer;
import java.text.Normalizer.Form;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeysTest {
  private static final KeyTemplate PAIR = KeyTemplate.parse("k:{a}:{b}");

  @Provide
  Arbitrary<String> parts() {
    return Arbitraries.of(
            ":", "%", "%3A", "%3a", "%25", "25", "3", "A", "e", "é", "\u0301", "\u0323", "\u212B",
            "\u1100", "\u1161", "😀")
        .list()
        .ofMinSize(1)
        .ofMaxSize(5)
        .map(pieces -> String.join("", pieces));
  }

  @Provide
  Arbitrary<KeyTemplate> templates() {
    return Arbitraries.of("a", "b", "{}")
        .list()
        .ofMaxSize(3)
        .map(
            parts -> {
              StringBuilder text = new StringBuilder("a");
              parts.forEach(p -> text.append(':').append(p.replace("{", "{f" + text.length())));
              return KeyTemplate.parse(text.toString());
            });
  }

  /** A key gives its parts back, so no two sets of parts can share one. */
  @Property(tries = 2_000)
  void aKeyGivesBackItsPartsInNfc(@ForAll("parts") String a, @ForAll("parts") String b) {
    String key = PAIR.fill(a, b);
    assertThat(PAIR.dimensions(key))
        .isEqualTo(
            Map.of("a", Normalizer.normalize(a, Form.NFC), "b", Normalizer.normalize(b, Form.NFC)));
    assertThat(PAIR.matches(Keys.split(key))).isTrue();
    assertThat(Keys.canonical(key)).isEqualTo(key);
    assertThat(PAIR.fill(Normalizer.normalize(a, Form.NFD), b)).isEqualTo(key);
  }

  @Property(tries = 2_000)
  void everySpellingHasOneCanonicalForm(@ForAll("parts") String written) {
    String canonical = Keys.canonical(written);
    assertThat(Keys.canonical(canonical)).isEqualTo(canonical);
    assertThat(Keys.split(canonical)).isEqualTo(Keys.split(written));
  }

  @Property
  void templatesConflictJustWhenTheyShareAKey(
      @ForAll("templates") KeyTemplate one, @ForAll("templates") KeyTemplate other) {
    boolean shared =
        IntStream.range(0, 8)
            .mapToObj(
                bits ->
                    one.fill(
                        IntStream.range(0, 3)
                            .mapToObj(i -> ((bits >> i) & 1) == 0 ? "a" : "b")
                            .toArray(String[]::new)))
            .anyMatch(key -> other.matches(Keys.split(key)));
    assertThat(one.conflictsWith(other)).isEqualTo(shared);
    assertThat(KeyTemplate.parse(one.toString())).isEqualTo(one);
  }

  @ParameterizedTest
  @CsvSource({
    "{a}:b, start with a literal",
    "a::b, empty part",
    "a:{}, empty part",
    "a:{b, neither a literal",
    "a:x{b}, neither a literal",
    "a:{b}:{b}, twice",
    "a:{ b}, space",
    "a%3Ab, cannot contain %"
  })
  void aBadTemplateIsRefusedWithItsCause(String template, String cause) {
    assertThatThrownBy(() -> KeyTemplate.parse(template))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining(cause);
  }

  @Test
  void theLimitIsInBytes() {
    assertThat(List.of("a".repeat(1_024), "é".repeat(512), "€".repeat(341)))
        .noneMatch(Keys::isTooLong);
    assertThat(List.of("a".repeat(1_025), "é".repeat(513), "€".repeat(342)))
        .allMatch(Keys::isTooLong);
  }

  @Test
  void onlyARunOfMarksThatNoKeyCouldHoldIsLeftUnsorted() {
    String fits = "q" + "\u0301\u0323".repeat(250);
    assertThat(Keys.normalize(fits)).isEqualTo("q" + "\u0323".repeat(250) + "\u0301".repeat(250));
    assertThat(Keys.normalize("e\u0301".repeat(5_000))).isEqualTo("é".repeat(5_000));
    String hostile = "q" + "\u0301\u0323".repeat(5_000);
    assertThat(Keys.normalize(hostile)).isSameAs(hostile);
  }
}
