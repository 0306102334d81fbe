package dev.tally.files;

import static dev.tally.files.TestWorkbooks.BOOK;
import static dev.tally.files.TestWorkbooks.SHEET;
import static dev.tally.files.TestWorkbooks.STRINGS;
import static dev.tally.files.TestWorkbooks.TIME;
import static dev.tally.files.TestWorkbooks.assertRefused;
import static dev.tally.files.TestWorkbooks.book;
import static dev.tally.files.TestWorkbooks.parts;
import static dev.tally.files.TestWorkbooks.read;
import static dev.tally.files.TestWorkbooks.replaced;
import static dev.tally.files.TestWorkbooks.row;
import static dev.tally.files.TestWorkbooks.sales;
import static dev.tally.files.TestWorkbooks.withCell;
import static dev.tally.files.TestWorkbooks.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tally.files.TestWorkbooks.Read;
import dev.tally.files.TestWorkbooks.Shown;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Workbooks that are past a limit or damaged. */
class DamagedWorkbookTest {
  private static final List<String> ODD_VALUES =
      List.of(
          "",
          "-1",
          "0",
          "99",
          "2147483647",
          "99999999999",
          "1E999999999",
          "-1E-999999999",
          "NaN",
          "ZZZZZZZ1",
          "A0",
          "A1:",
          "d",
          "s",
          "e",
          "b",
          "..",
          "&amp;",
          "[",
          "_xD800_");

  @Test
  void aCellARowAndTheirIndexesAreBounded() throws Exception {
    byte[] book = sales(TIME, "a", 1);
    assertRefused(sales(TIME, "a".repeat(32_768), 1), "32,767 characters");
    assertRefused(
        replaced(book, SHEET, "<c r=\"C2\"", "<x/>".repeat(1_100_000) + "$0"), "over 4 MiB");
    assertRefused(
        replaced(book, SHEET, "<sheetData>", "<!--" + " ".repeat(5 << 20) + "-->$0"), "over 4 MiB");
    assertRefused(withCell("C2", "", "<v>" + "1".repeat(401) + "</v>"), "400 digits");
    assertRefused(
        withCell("B2", "t='s'", "<v>2000000000</v>"), "row 2 refers to a text that is not there");
    assertRefused(replaced(book, SHEET, "r=\"C2\"", "r=\"ZZZZZZ2\""), "past the last column");
    assertRefused(replaced(book, SHEET, "<row r=\"2\"", "<row r=\"1\""), "row 1 comes after row 1");
    assertRefused(withCell("C2", "", "<x>".repeat(200) + "</x>".repeat(200)), "nested");
    assertRefused(
        withCell(
            "C2",
            "",
            IntStream.range(0, 20_000)
                .mapToObj(i -> "<x" + i + "/>")
                .collect(Collectors.joining())),
        "more names");
  }

  @Test
  void aLongSharedStringCannotBeRepeatedWithoutEnd() throws Exception {
    String text = "a".repeat(32_000);
    assertRefused(
        book(book -> row(book.newWorksheet("s"), 0, Collections.nCopies(40, text).toArray())),
        "line 1",
        "over 1 MiB");
    assertRefused(
        book(
            book -> {
              Worksheet sheet = sales(book.newWorksheet("s"));
              IntStream.range(1, 3_000).forEach(i -> row(sheet, i, "Total", text));
            }),
        "200 times its size");
  }

  @Test
  void theBytesThatItReallyUnpacksToAreCounted() throws Exception {
    String padding = ("<x/>" + " ".repeat(1 << 20)).repeat(8);
    byte[] book = replaced(sales(TIME, "a", 1), SHEET, "<sheetData>", padding + "$0");
    // Each sheet of the list unpacks the same part again, and its declared size is small.
    byte[] many = replaced(book, BOOK, "<sheet [^>]*>", "$0".repeat(8));
    ByteBuffer.wrap(many)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(new String(many, ISO_8859_1).lastIndexOf(SHEET) - 22, 100);
    assertRefused(many, "200 times its size");
  }

  @ParameterizedTest
  @CsvSource({"xl/sharedStrings.xml, </sst>, <si/>", "xl/styles.xml, </cellXfs>, <xf/>"})
  void sharedStringsAndStylesTakeAtMostAThirdOfTheHeap(
      String part, String end, String entry, @TempDir Path folder) throws Exception {
    Path file =
        Files.write(
            folder.resolve("book"),
            replaced(sales(TIME, "a", 1), part, end, entry.repeat(20_000) + end));
    try (ZipFile zip = new ZipFile(file.toFile());
        ZipOutputStream out = new ZipOutputStream(OutputStream.nullOutputStream())) {
      assertThatThrownBy(
              () ->
                  new WorkbookCopy(
                      zip, new WorkbookLimits(Files.size(file), ReadLimits.ofHeap(3 << 20)), out))
          .hasMessageContainingAll("over 1 MiB of memory", "-Xmx");
    }
  }

  @Test
  void noEntityIsFollowed(@TempDir Path folder) throws Exception {
    Path outside = Files.writeString(folder.resolve("outside.txt"), "Bonn");
    byte[] entity = replaced(sales(TIME, "Paris", 1), STRINGS, "Paris", "&city;");
    assertRefused(entity, "damaged");
    assertRefused(
        replaced(
            entity,
            STRINGS,
            "<sst",
            "<!DOCTYPE sst [<!ENTITY city SYSTEM '" + outside.toUri() + "'>]>$0"),
        "DTD");
  }

  @Test
  void damagedBytesGiveTheSameEventsOrARefusal() throws Exception {
    byte[] book = sample();
    Read whole = read(book);
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < rounds(); round++) {
      byte[] damaged =
          Arrays.copyOf(book, round % 10 == 0 ? 5 + random.nextInt(book.length) : book.length);
      damaged[4 + random.nextInt(damaged.length - 4)] ^= (byte) (1 << random.nextInt(8));
      try {
        assertThat(read(damaged)).as("round %s", round).isEqualTo(whole);
      } catch (BadFile refusal) {
        refused++;
      }
    }
    assertThat(refused).isBetween(1, rounds() - 1);
  }

  @Test
  void damagedXmlIsReadOrRefused() throws Exception {
    Map<String, String> whole = parts(sample());
    List<String> names =
        List.of(
            SHEET,
            SHEET,
            SHEET,
            STRINGS,
            BOOK,
            "xl/styles.xml",
            "xl/_rels/workbook.xml.rels",
            "_rels/.rels");
    Pattern values = Pattern.compile("(?<==\")[^\"]*|(?<=>)[^<]+");
    Pattern elements = Pattern.compile("<(\\w+)[^>]*/>|<(\\w+)[^>]*>.*?</\\2>(?=<)");
    Random random = new Random(2);
    int refused = 0;
    for (int round = 0; round < rounds(); round++) {
      String name = names.get(random.nextInt(names.size()));
      String xml = whole.get(name);
      boolean value = random.nextInt(3) > 0;
      Matcher place = (value ? values : elements).matcher(xml);
      if (!place.find(random.nextInt(xml.length()))) {
        continue;
      }
      String other =
          value
              ? ODD_VALUES.get(random.nextInt(ODD_VALUES.size()))
              : place.group().repeat(2 * random.nextInt(2));
      Map<String, String> parts = new HashMap<>(whole);
      parts.put(name, xml.substring(0, place.start()) + other + xml.substring(place.end()));
      Throwable thrown = catchThrowable(() -> read(zip(parts)));
      if (thrown != null) {
        assertThat(thrown).as(parts.get(name)).isInstanceOf(BadFile.class);
        refused++;
      }
    }
    assertThat(refused).isBetween(1, rounds() - 1);
  }

  private static int rounds() {
    return Integer.getInteger("tally.fuzz.rounds", 150);
  }

  private static byte[] sample() throws IOException {
    return book(
        book ->
            sales(
                    book.newWorksheet("s"),
                    TIME,
                    "Köln",
                    new Shown(1.5, "0.00 €"),
                    TIME,
                    true,
                    2,
                    TIME,
                    new Shown(7, "000"),
                    3)
                .range(5, 0, 6, 0)
                .merge());
  }
}
