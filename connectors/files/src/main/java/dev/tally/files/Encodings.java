package dev.tally.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;

import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** A file's encoding, where none is named. {@code docs/design.md} says why no detector is used. */
final class Encodings {
  static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  private Encodings() {}

  /** Without a byte order mark the whole file decides: its first accent may be in its last line. */
  static Charset detect(RereadableInput input) throws IOException {

    var marks = BOMInputStream.builder().setByteOrderMarks(UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE);
    try (BOMInputStream in = marks.setInputStream(input.open()).get()) {
      if (in.hasBOM()) {
        return Charset.forName(in.getBOMCharsetName());
      }
      UnreadableFiles.refuseByStart(input);
      IOUtils.consume(new InputStreamReader(in, UTF_8.newDecoder()));
      return UTF_8;
    } catch (CharacterCodingException notUtf8) {
      UnreadableFiles.refuseUnlessWestern(input);
      return WINDOWS_1252;
    }
  }
}
