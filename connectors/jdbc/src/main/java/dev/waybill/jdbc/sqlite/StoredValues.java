package dev.waybill.jdbc.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.Decodings;
import dev.waybill.jdbc.read.UndecodableValueException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads SQLite's values, of which any column may hold any kind. Each way takes only the values that
 * are of its type already, so what is stored decides, and nothing is coerced.
 */
final class StoredValues {
  private static final long LARGEST_EXACT_DOUBLE = 1L << 53;
  private static final Pattern DECIMAL = Pattern.compile("-?(?:0|[1-9]\\d{0,37})(?:\\.\\d{1,38})?");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final String CLOCK = DATE + "[ T]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6})?";
  private static final Pattern TIMESTAMP = Pattern.compile(CLOCK);
  private static final Pattern INSTANT = Pattern.compile(CLOCK + "(?:Z|[+-]\\d\\d:\\d\\d)");

  private static final Decoding INTEGERS =
      Decodings.integer(
          TypeKind.BIGINT, stored(value -> isInteger(value) ? ((Number) value).longValue() : null));
  private static final Decoding REALS = Decodings.floating(stored(StoredValues::real));
  private static final Decoding TEXTS =
      Decodings.text(DataType.VARCHAR, stored(value -> value instanceof String text ? text : null));
  private static final Decoding BLOBS =
      Decodings.bytes(DataType.BLOB, stored(value -> value instanceof byte[] bytes ? bytes : null));
  private static final Decoding MIXED =
      Decodings.text(DataType.VARCHAR, stored(StoredValues::spelled))
          .noting(
              "is read as text, as no other type holds all of its values; convert it in --select to get another");

  private StoredValues() {}

  static List<Decoding> decodings(DeclaredType declared) {
    List<Decoding> ways = new ArrayList<>();
    DataType promised = declared.promised();
    if (promised != null) {
      ways.add(promised(promised));
    }
    // The order matters only while a column holds nothing that tells the ways apart.
    ways.addAll(
        switch (declared.affinity()) {
          case INTEGER, NUMERIC -> List.of(INTEGERS, REALS, TEXTS, BLOBS);
          case REAL -> List.of(REALS, INTEGERS, TEXTS, BLOBS);
          case TEXT -> List.of(TEXTS, INTEGERS, REALS, BLOBS);
          case NONE ->
              declared.base().isEmpty()
                  ? List.of(TEXTS, INTEGERS, REALS, BLOBS)
                  : List.of(BLOBS, TEXTS, INTEGERS, REALS);
        });
    ways.add(MIXED);
    return ways;
  }

  private static Decoding promised(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN ->
          Decodings.bool(
              stored(
                  value ->
                      (value instanceof Integer flag && (flag == 0 || flag == 1))
                          ? flag == 1
                          : null));
      case DATE -> Decodings.date(written(DATE, LocalDate::parse));
      case TIMESTAMP ->
          Decodings.timestamp(
              type, written(TIMESTAMP, text -> LocalDateTime.parse(text.replace(' ', 'T'))));
      case TIMESTAMPTZ ->
          Decodings.timestamp(
              type,
              written(
                  INSTANT,
                  text ->
                      OffsetDateTime.parse(text.replace(' ', 'T'))
                          .withOffsetSameInstant(ZoneOffset.UTC)
                          .toLocalDateTime()));
      default ->
          Decodings.decimal(
              type,
              stored(
                  value -> {
                    boolean number =
                        value instanceof Number stored
                            ? Double.isFinite(stored.doubleValue())
                            : (value instanceof String text && DECIMAL.matcher(text).matches());
                    return number ? new BigDecimal(spelled(value)) : null;
                  }));
    };
  }

  private static <T> Decodings.Getter<T> written(Pattern shape, Function<String, T> parse) {
    return stored(
        value ->
            value instanceof String text && shape.matcher(text).matches()
                ? parse.apply(text)
                : null);
  }

  /** Converts a value as it is stored, or gives null if it is not of the type. */
  private interface Conversion<T> {
    @Nullable T of(Object value);
  }

  private static <T> Decodings.Getter<T> stored(Conversion<T> conversion) {
    return (result, column) -> {
      Object value = result.getObject(column);
      if (value == null) {
        return null;
      }
      // The driver puts a replacement character for bytes that are no UTF-8.
      if (value instanceof String text
          && text.indexOf('\uFFFD') >= 0
          && !Arrays.equals(text.getBytes(UTF_8), result.getBytes(column))) {
        throw UndecodableValueException.notUtf8(result.getBytes(column));
      }
      T converted = conversion.of(value);
      if (converted == null) {
        throw UndecodableValueException.refused(
            value instanceof byte[] ? "" : value.toString(),
            "is of another kind than the column's other values, and no type holds both blobs and other values; cast the column to BLOB or TEXT in --select");
      }
      return converted;
    };
  }

  private static boolean isInteger(Object value) {
    return value instanceof Integer || value instanceof Long;
  }

  private static @Nullable Double real(Object value) {
    if (!isInteger(value)) {
      return value instanceof Double real ? real : null;
    }
    long whole = ((Number) value).longValue();
    return whole >= -LARGEST_EXACT_DOUBLE && whole <= LARGEST_EXACT_DOUBLE
        ? (Double) (double) whole
        : null;
  }

  private static @Nullable String spelled(Object value) {
    if (value instanceof byte[]) {
      return null;
    }
    return value instanceof Double real ? NumberOutput.toString(real, true) : value.toString();
  }
}
