package dev.waybill.sql.convert;

import static dev.waybill.sql.convert.Conversion.cast;
import static dev.waybill.sql.convert.Conversion.tryCast;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;

/** SQL between a value and its canonical text. Other spellings are a {@link TextParser}'s. */
public final class TextSql {
  private static final String DAY = "\\d{4,}-\\d\\d-\\d\\d( \\(BC\\))?";
  private static final String SOME_OFFSET = "(Z| UTC| ?[+-]\\d\\d(:?\\d\\d){0,2})";
  private static final String OFFSET = SOME_OFFSET + "?";

  private TextSql() {}

  /** The text of a value. A nested one is JSON, and bytes are {@code \x} and hexadecimal. */
  public static String of(String input, DataType type) {
    if (type.kind().isNested() || type.kind() == TypeKind.VARIANT) {
      return JsonSql.of(input, type);
    }
    if (type.kind() == TypeKind.BLOB) {
      return "('\\x' || lower(hex(%s)))".formatted(input);
    }
    String text = cast(input, DataType.VARCHAR);
    if (type.kind() == TypeKind.TIMESTAMPTZ) {
      // DuckDB leaves out the seconds of an offset, which no zone has had since 1972.
      // In UTC all values take the cast without a zone, which needs no slow look at the calendar.
      return "CASE WHEN CASE WHEN current_setting('TimeZone') = 'UTC' THEN isfinite(%1$s) ELSE %1$s < TIMESTAMPTZ '1973-01-01 00:00:00+00' AND date_part('timezone', %1$s) %% 60 <> 0 END THEN CAST(%3$s AS VARCHAR) || '+00' ELSE %2$s END"
          .formatted(
              cast(input, DataType.TIMESTAMPTZ),
              text,
              type.inNanoseconds()
                  ? "make_timestamp_ns(epoch_ns(%s))".formatted(input)
                  : "make_timestamp(epoch_us(%s))".formatted(input));
    }
    // DuckDB prints .5 where a DECIMAL has no digit before the point.
    return type.kind() == TypeKind.DECIMAL && type.size() == type.scale()
        ? "replace(%s, '.', '0.')".formatted(text)
        : text;
  }

  /** Whether {@link #of} is DuckDB's own cast. */
  public static boolean isCast(DataType type) {
    return of("value", type).equals(cast("value", DataType.VARCHAR));
  }

  /** Reads text as a scalar type. */
  static Conversion parse(String text, DataType type, boolean lenient) {
    if (type.kind() == TypeKind.BLOB) {
      String bytes =
          "CASE WHEN %s THEN TRY(unhex(%2$s[3:])) WHEN contains(%2$s, '\\') THEN %3$s ELSE encode(%2$s) END"
              .formatted(matches(text, "\\\\x([0-9a-f]{2})*"), text, tryCast(text, type));
      return new Conversion(bytes, "(" + bytes + ") IS NOT NULL");
    }
    // PostgreSQL prints a plus after a negative part of an interval, which DuckDB does not read.
    String spelled =
        type.kind() == TypeKind.INTERVAL
            ? "regexp_replace(%s, '(^| )\\+(\\d)', '\\1\\2', 'g')".formatted(text)
            : text;
    String value = tryCast(spelled, type);
    Conversion parsed = new Conversion(value, value + " IS NOT NULL");
    if (type.kind().isNumber()) {
      String whole = lenient ? "[+-]?\\d*" : "-?(0|[1-9]\\d*)?";
      Conversion number =
          parsed.and(matches(text, whole + "(\\.\\d*)?(e[+-]?\\d+)?|[+-]?(nan|inf|infinity)"));
      return lenient && type.kind().isFloatingPoint()
          ? number
          : number.and(
              "%s = %s"
                  .formatted(
                      significantDigits(cast(value, DataType.VARCHAR)), significantDigits(text)));
    }
    String time = "\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{0," + type.size() + "}0*)?)?";
    return switch (type.kind()) {
      case DATE -> parsed.and(matches(text, DAY + "([ T]00:00(:00(\\.0*)?)?)?|-?infinity"));
      case TIME -> parsed.and(matches(text, time));
      case TIMETZ -> parsed.and(matches(text, time + OFFSET));
      case TIMESTAMP -> parsed.and(matches(text, DAY + "([ T]" + time + ")?|-?infinity"));
      case TIMESTAMPTZ ->
          parsed
              .and(matches(text, DAY + "([ T]" + time + OFFSET + ")?|-?infinity"))
              .and(isOneMoment(text));
      case INTERVAL ->
          parsed.and("NOT " + matches(text, ".*\\.\\d{" + type.size() + "}\\d*[1-9].*"));
      default -> parsed;
    };
  }

  private static String isOneMoment(String text) {
    return "CASE WHEN %s OR %s THEN true ELSE %s END"
        .formatted(
            ClockChanges.FIXED_ZONE,
            matches(text, ".*:.*" + SOME_OFFSET),
            ClockChanges.occursOnce(cast(text, DataType.TIMESTAMP)));
  }

  private static String matches(String text, String pattern) {
    return "regexp_full_match(trim(%s), %s, 'i')".formatted(text, DuckDbSql.literal(pattern));
  }

  /** A number's significant digits, which show rounding in any notation. */
  private static String significantDigits(String text) {
    return "trim(regexp_replace(%s, '[eE].*|[^0-9]', '', 'g'), '0')".formatted(text);
  }
}
