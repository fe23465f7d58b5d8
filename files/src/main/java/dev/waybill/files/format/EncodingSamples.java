package dev.waybill.files.format;

import dev.waybill.api.Texts;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Shows text that is not UTF-8 as the usual encodings read it, so that a person can tell which. */
final class EncodingSamples {
  private static final List<String> USUAL =
      List.of("windows-1252", "windows-1250", "windows-1251", "windows-31j", "GB18030");

  /** Of bytes, from the start of the word that is at fault. */
  private static final int LONGEST = 24;

  private EncodingSamples() {}

  /**
   * The end of a sentence that asks for the encoding.
   *
   * @param fault the index of the first byte that is not UTF-8
   */
  static String of(byte[] bytes, int from, int fault, int to) {
    int start = fault;
    while (start > from && fault - start < LONGEST / 2 && isInWord(bytes[start - 1])) {
      start--;
    }
    int lineEnd = Bytes.lineEnd(bytes, fault, to);
    int end = Math.min(lineEnd, start + LONGEST);
    Map<String, List<String>> byReading = new LinkedHashMap<>();
    for (String name : USUAL) {
      if (Charset.isSupported(name)) {
        CharBuffer text = CharBuffer.allocate(LONGEST);
        ByteBuffer sample = ByteBuffer.wrap(bytes, start, end - start);
        if (!Charset.forName(name).newDecoder().decode(sample, text, end == lineEnd).isError()
            && text.flip().chars().noneMatch(c -> Character.getType(c) == Character.PRIVATE_USE)) {
          byReading.computeIfAbsent(text.toString(), key -> new ArrayList<>()).add(name);
        }
      }
    }
    StringJoiner readings = new StringJoiner(", ", ". It reads ", "").setEmptyValue("");
    byReading.forEach(
        (text, names) -> readings.add(Texts.quote(text) + " in " + String.join(" or ", names)));
    return readings.toString();
  }

  private static boolean isInWord(byte b) {
    return b < 0 || Character.isLetterOrDigit(b);
  }
}
