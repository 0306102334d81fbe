package dev.tally.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingsTest {
  private static final String HEADER = "time,city,v\n";

  /** Longer than any buffer or sample. */
  private static final String PLAIN = row("Oslo").repeat(12_000);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Köln",
        "Müller Straße",
        "Crème brûlée",
        "España",
        "£5",
        "5 €",
        "it’s",
        "20°C",
        "ÄÖÜ",
        "a\u00a0b"
      })
  void westernTextIsFoundHoweverFewItsAccents(String word) throws IOException {
    for (String text : files(word)) {
      assertThat(detect(text.getBytes(Encodings.WINDOWS_1252))).isEqualTo(Encodings.WINDOWS_1252);
      assertThat(detect(text.getBytes(UTF_8))).isEqualTo(UTF_8);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8,true",
    "UTF-8,false",
    "UTF-16LE,true",
    "UTF-16BE,true",
    "UTF-32LE,true",
    "UTF-32BE,true"
  })
  void unicodeIsFoundInAnyScript(Charset charset, boolean marked) throws IOException {
    for (String text : files("Москва 東京 😀 \ud83d\udc00 \ufffd")) {
      assertThat(detect(((marked ? "\ufeff" : "") + text).getBytes(charset))).isEqualTo(charset);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "windows-1251,Москва",
    "windows-1251,Орёл",
    "EUC-JP,大阪",
    "windows-1253,Αθήνα",
    "Shift_JIS,東京",
    "GBK,北京",
    "EUC-KR,서울"
  })
  void anotherScriptIsRefusedAtItsLine(Charset charset, String word) {
    assertThatThrownBy(() -> detect((HEADER + PLAIN + row(word)).getBytes(charset)))
        .hasMessageStartingWith("line 12002: ")
        .hasMessageContaining("--encoding");
  }

  @Test
  void utf8WithOneBadByteIsNotTakenForWindows1252() {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes((HEADER + row("Köln") + PLAIN).getBytes(UTF_8));
    file.writeBytes(row("Köln").getBytes(Encodings.WINDOWS_1252));
    assertThatThrownBy(() -> detect(file.toByteArray()))
        .hasMessageStartingWith("line 12003: The text is not all UTF-8");
  }

  @Test
  void aUtf8WordAmongManyWesternOnesIsNotGarbled() {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes((HEADER + row("Иван")).getBytes(UTF_8));
    file.writeBytes(row("Köln").repeat(300).getBytes(Encodings.WINDOWS_1252));
    assertThatThrownBy(() -> detect(file.toByteArray())).hasMessageContaining("--encoding");
  }

  @ParameterizedTest
  @ValueSource(strings = {"utf-16le", "utf-16be", "utf-32le", "utf-32be"})
  void unicodeWithNoMarkNamesItsEncodingWhateverItsFirstLetters(String name) {
    for (String text :
        List.of(HEADER, "€," + HEADER, "№,город,сумма\n1,Москва,2\n", "東京,v\n一,1\n")) {
      assertThatThrownBy(() -> detect(text.getBytes(name)))
          .hasMessageContainingAll("--encoding", name);
    }
  }

  @Test
  void cellsPaddedWithZeroBytesAreNotUtf16() throws IOException {
    assertThat(detect((HEADER + row("Oslo\0\0\0\0\0\0").repeat(50)).getBytes(UTF_8)))
        .isEqualTo(UTF_8);
  }

  private static List<String> files(String word) {
    String row = row(word);
    return List.of(
        HEADER + row, HEADER + row.repeat(300), HEADER + row + PLAIN, HEADER + PLAIN + row);
  }

  private static String row(String city) {
    return "2025-03-14 10:00," + city + ",1.5\n";
  }

  private static Charset detect(byte[] file) throws IOException {
    try (RereadableInput input = RereadableInput.of("file", new ByteArrayInputStream(file))) {
      return Encodings.detect(input);
    }
  }
}
