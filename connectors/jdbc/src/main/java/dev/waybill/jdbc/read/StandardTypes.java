package dev.waybill.jdbc.read;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.Types;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the types that JDBC defines. Dialects fall back on this. */
public final class StandardTypes {
  private static final int LONGEST_SIZED_TEXT = 16_000;
  private static final List<Integer> SCALES = List.of(0, 2, 4, 6, 10, 18, 28, 38);

  private StandardTypes() {}

  public static List<Decoding> decodings(ResultColumn column) {
    return switch (column.jdbcType()) {
      case Types.BIT, Types.BOOLEAN ->
          column.precision() > 1 && column.jdbcType() == Types.BIT
              ? List.of()
              : List.of(Decodings.bool(Decodings.unlessNull(ResultSet::getBoolean)));
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> integer(column);
      case Types.REAL -> List.of(Decodings.real());
      case Types.FLOAT, Types.DOUBLE ->
          List.of(Decodings.floating(Decodings.unlessNull(ResultSet::getDouble)));
      case Types.DECIMAL, Types.NUMERIC -> decimal(column.precision(), column.scale());
      case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR -> text(textType(column));
      case Types.LONGVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB,
          Types.NCLOB,
          Types.SQLXML,
          Types.ROWID,
          Types.NULL ->
          text(DataType.VARCHAR);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          List.of(Decodings.bytes(DataType.BLOB, ResultSet::getBytes));
      case Types.DATE -> List.of(Decodings.date(Decodings.as(LocalDate.class)));
      case Types.TIME -> time(column.scale());
      case Types.TIMESTAMP ->
          timestamp(TypeKind.TIMESTAMP, column.scale(), Decodings.as(LocalDateTime.class));
      case Types.TIMESTAMP_WITH_TIMEZONE ->
          instant(column.scale(), Decodings.as(OffsetDateTime.class));
      case Types.TIME_WITH_TIMEZONE -> text(DataType.VARCHAR);
      default -> List.of();
    };
  }

  /** Some databases' integers are unsigned or wider than their JDBC type, so values decide. */
  private static List<Decoding> integer(ResultColumn column) {
    return switch (column.typeName()) {
      case "SMALLINT", "TINYINT" -> List.of(within(TypeKind.SMALLINT, Short.SIZE), bigint());
      case "INT", "INTEGER" -> List.of(within(TypeKind.INTEGER, Integer.SIZE), bigint());
      default -> unsizedNumber();
    };
  }

  private static Decoding bigint() {
    return within(TypeKind.BIGINT, Long.SIZE);
  }

  private static Decoding within(TypeKind kind, int bits) {
    return Decodings.integer(
        kind,
        Decodings.map(
            ResultSet::getBigDecimal,
            value -> {
              BigInteger whole = value.toBigInteger();
              if (whole.bitLength() >= bits || new BigDecimal(whole).compareTo(value) != 0) {
                throw UndecodableValueException.of(value, DataType.of(kind));
              }
              return whole.longValue();
            }));
  }

  public static DataType textType(ResultColumn column) {
    boolean sized =
        column.stored() && column.precision() > 0 && column.precision() <= LONGEST_SIZED_TEXT;
    return sized ? DataType.sized(TypeKind.VARCHAR, column.precision()) : DataType.VARCHAR;
  }

  public static List<Decoding> text(DataType type) {
    return List.of(Decodings.text(type, ResultSet::getString));
  }

  public static List<Decoding> uuid() {
    return List.of(
        Decodings.text(
            DataType.of(TypeKind.UUID),
            Decodings.map(ResultSet::getString, text -> text.toLowerCase(Locale.ROOT))));
  }

  /** A decimal whose scale may be negative, or more than its precision. */
  public static List<Decoding> decimal(int precision, int scale) {
    if (precision <= 0) {
      return unsizedNumber();
    }
    int digits = scale < 0 ? precision - scale : Math.max(precision, scale);
    return List.of(
        digits > DataType.MAX_DECIMAL_PRECISION
            ? numberText()
            : Decodings.decimal(
                DataType.decimal(digits, Math.max(0, scale)), ResultSet::getBigDecimal));
  }

  /** A number with no declared size: the first of BIGINT, DECIMAL and text that holds all. */
  public static List<Decoding> unsizedNumber() {
    List<Decoding> ways = new ArrayList<>(List.of(bigint()));
    for (int scale : SCALES) {
      ways.add(
          Decodings.decimal(
              DataType.decimal(DataType.MAX_DECIMAL_PRECISION, scale), ResultSet::getBigDecimal));
    }
    ways.add(numberText());
    return ways;
  }

  private static Decoding numberText() {
    return Decodings.text(
            DataType.VARCHAR, Decodings.map(ResultSet::getBigDecimal, BigDecimal::toPlainString))
        .noting(
            "is read as text, as it needs more than the 38 digits of a DECIMAL; name a --type that holds its values to get numbers");
  }

  private static List<Decoding> time(int digits) {
    Decodings.Getter<Duration> getter =
        Decodings.map(Decodings.as(LocalTime.class), time -> Duration.ofNanos(time.toNanoOfDay()));
    Decoding micros = Decodings.time(DataType.MICROSECONDS, getter);
    return digits <= DataType.MICROSECONDS
        ? List.of(micros)
        : List.of(micros, Decodings.time(digits, getter));
  }

  public static List<Decoding> instant(int digits, Decodings.Getter<OffsetDateTime> getter) {
    return timestamp(
        TypeKind.TIMESTAMPTZ,
        digits,
        Decodings.map(
            getter, time -> time.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()));
  }

  /** Microseconds reach every year, and nanoseconds only those from 1678 to 2261. */
  public static List<Decoding> timestamp(
      TypeKind kind, int digits, Decodings.Getter<LocalDateTime> getter) {
    Decoding micros = Decodings.timestamp(DataType.of(kind), getter);
    if (digits <= DataType.MICROSECONDS) {
      return List.of(micros);
    }
    String zone = kind == TypeKind.TIMESTAMPTZ ? "+00" : "";
    return List.of(
        micros,
        Decodings.timestamp(DataType.sized(kind, digits), getter),
        Decodings.text(
                DataType.VARCHAR,
                Decodings.map(
                    getter,
                    time ->
                        time.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME).replace('T', ' ')
                            + zone))
            .noting(
                "is read as text, as no timestamp holds both its fractions of a microsecond and its years; round it in --select to get timestamps"));
  }
}
