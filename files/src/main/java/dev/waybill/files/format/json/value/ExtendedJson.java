package dev.waybill.files.format.json.value;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.files.format.Bytes;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/**
 * Spells the values of a {@link RecordBuilder}: plainly, and as MongoDB's relaxed Extended JSON.
 */
final class ExtendedJson {
  private static final long YEAR_1 = -62_135_596_800_000L;
  private static final long YEAR_10000 = 253_402_300_800_000L;
  private static final DateTimeFormatter IN_ERA =
      new DateTimeFormatterBuilder()
          .appendValue(ChronoField.YEAR_OF_ERA, 4, 9, SignStyle.NOT_NEGATIVE)
          .appendPattern("-MM-dd'T'HH:mm:ss.SSS'Z'")
          .toFormatter(Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private ExtendedJson() {}

  /** The text of a binary kind, as the typing of text and the engine's conversions read it. */
  static byte[] plain(ValueKind kind, byte[] source, int from, int to) {
    String text =
        switch (kind) {
          case DOUBLE -> shortest(Bytes.word(source, from));
          case INSTANT -> instant(Bytes.word(source, from));
          default -> "\\x" + HexFormat.of().formatHex(source, from, to);
        };
    return text.getBytes(US_ASCII);
  }

  /** Java 17's own spelling has a needless digit now and then. */
  private static String shortest(long bits) {
    return NumberOutput.toString(Double.longBitsToDouble(bits), true);
  }

  private static String instant(long millis) {
    return IN_ERA.format(Instant.ofEpochMilli(millis)) + (millis < YEAR_1 ? " BC" : "");
  }

  static void appendJson(ValueKind kind, byte[] source, int from, int to, JsonBuffer out) {
    switch (kind) {
      case TEXT -> {
        String text = UTF_8.decode(ByteBuffer.wrap(source, from, to - from)).toString();
        byte[] escaped = JsonStringEncoder.getInstance().quoteAsUTF8(text);
        out.append(escaped, 0, escaped.length, true);
      }
      case DECIMAL -> wrap("$numberDecimal", source, from, to, out);
      case UUID -> wrap("$uuid", source, from, to, out);
      case OBJECT_ID -> wrap("$oid", source, from, to, out);
      case DOUBLE -> {
        long bits = Bytes.word(source, from);
        write(
            Double.isFinite(Double.longBitsToDouble(bits))
                ? shortest(bits)
                : "{\"$numberDouble\":\"" + shortest(bits) + "\"}",
            out);
      }
      case INSTANT -> write(instantJson(Bytes.word(source, from)), out);
      case BYTES -> write(binaryJson(0, Arrays.copyOfRange(source, from, to)), out);
      default -> out.append(source, from, to, false);
    }
  }

  static String instantJson(long millis) {
    return millis >= 0 && millis < YEAR_10000
        ? "{\"$date\":\"" + instant(millis) + "\"}"
        : "{\"$date\":{\"$numberLong\":\"" + millis + "\"}}";
  }

  static String binaryJson(int subtype, byte[] bytes) {
    return "{\"$binary\":{\"base64\":\"%s\",\"subType\":\"%s\"}}"
        .formatted(
            Base64.getEncoder().encodeToString(bytes), HexFormat.of().toHexDigits((byte) subtype));
  }

  private static void wrap(String key, byte[] source, int from, int to, JsonBuffer out) {
    write("{\"" + key + "\":", out);
    out.append(source, from, to, true);
    out.write('}');
  }

  private static void write(String ascii, JsonBuffer out) {
    out.writeBytes(ascii.getBytes(US_ASCII));
  }
}
