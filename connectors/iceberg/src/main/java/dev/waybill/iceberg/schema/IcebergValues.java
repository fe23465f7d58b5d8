package dev.waybill.iceberg.schema;

import static dev.waybill.api.Texts.quote;
import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;

/**
 * Single values, between DuckDB's text and the form in which Iceberg's library holds them: a date
 * as days, a time as microseconds or nanoseconds.
 */
public final class IcebergValues {
  private static final Pattern MOMENT =
      Pattern.compile("(\\d{4,9})-(\\d\\d)-(\\d\\d)( \\(BC\\))?(?: ([\\d:.]+))?(?:\\+00)?");

  private IcebergValues() {}

  /** SQL for the text that {@link #parse} reads. */
  static String text(String value, Type type) {
    if (type.typeId() == Type.TypeID.BINARY) {
      return "hex(%s)".formatted(value);
    }
    return "CAST(%s AS VARCHAR)".formatted(inUtc(value, type));
  }

  /** SQL for a value without its zone, if it has one. */
  static String inUtc(String value, Type type) {
    if (!IcebergTypes.hasZone(type)) {
      return value;
    }
    return (type.typeId() == Type.TypeID.TIMESTAMP
            ? "make_timestamp(epoch_us(%s))"
            : "make_timestamp_ns(epoch_ns(%s))")
        .formatted(value);
  }

  /** Reads DuckDB's text of a finite value: bytes in hexadecimal digits, and times in UTC. */
  public static Object parse(String text, Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> text.equals("true") || text.equals("1");
      case INTEGER -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case FLOAT -> Float.valueOf(javaNumber(text));
      case DOUBLE -> Double.valueOf(javaNumber(text));
      case DECIMAL -> new BigDecimal(text).setScale(((Types.DecimalType) type).scale());
      case DATE -> Math.toIntExact(moment(text).toLocalDate().toEpochDay());
      case TIME -> LocalTime.parse(text).toNanoOfDay() / 1000;
      case TIMESTAMP -> micros(moment(text));
      case TIMESTAMP_NANO -> DateTimeUtil.nanosFromTimestamp(moment(text));
      case STRING -> text;
      case UUID -> UUID.fromString(text);
      case FIXED, BINARY -> ByteBuffer.wrap(HexFormat.of().parseHex(text));
      case GEOMETRY, GEOGRAPHY, VARIANT, UNKNOWN, LIST, MAP, STRUCT ->
          throw new IllegalArgumentException(type + " has no single values");
    };
  }

  private static String javaNumber(String text) {
    return text.replace("inf", "Infinity").replace("nan", "NaN");
  }

  private static LocalDateTime moment(String text) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(quote(text) + " is no finite time");
    }
    int year = Integer.parseInt(parts.group(1));
    return LocalDate.of(
            parts.group(4) == null ? year : 1 - year,
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)))
        .atTime(LocalTime.parse(requireNonNullElse(parts.group(5), "00:00")));
  }

  private static long micros(LocalDateTime time) {
    return time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.get(ChronoField.MICRO_OF_SECOND);
  }

  /** Text that DuckDB casts to the value. */
  public static String format(Object value, Type type) {
    String zone = IcebergTypes.hasZone(type) ? "+00" : "";
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, LONG, FLOAT, STRING, UUID -> value.toString();
      // It may have been written as a float.
      case DOUBLE -> Double.toString(((Number) value).doubleValue());
      case DECIMAL -> ((BigDecimal) value).toPlainString();
      case DATE -> date(LocalDate.ofEpochDay((Integer) value));
      case TIME ->
          DateTimeFormatter.ISO_LOCAL_TIME.format(DateTimeUtil.timeFromMicros((Long) value));
      case TIMESTAMP -> timestamp(DateTimeUtil.timestampFromMicros((Long) value)) + zone;
      case TIMESTAMP_NANO -> timestamp(DateTimeUtil.timestampFromNanos((Long) value)) + zone;
      case FIXED, BINARY ->
          HexFormat.of()
              .withPrefix("\\x")
              .formatHex(
                  value instanceof byte[] bytes
                      ? bytes
                      : ByteBuffers.toByteArray((ByteBuffer) value));
      case GEOMETRY, GEOGRAPHY, VARIANT, UNKNOWN, LIST, MAP, STRUCT ->
          throw new IllegalArgumentException(type + " has no single values");
    };
  }

  private static String date(LocalDate date) {
    int year = date.getYear();
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s",
        year > 0 ? year : 1 - year,
        date.getMonthValue(),
        date.getDayOfMonth(),
        year > 0 ? "" : " (BC)");
  }

  private static String timestamp(LocalDateTime time) {
    return date(time.toLocalDate()) + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }
}
