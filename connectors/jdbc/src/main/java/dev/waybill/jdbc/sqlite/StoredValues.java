package dev.waybill.jdbc.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.waybill.api.batch.JsonSyntax;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.jdbc.read.Decoding;
import dev.waybill.jdbc.read.Decodings;
import dev.waybill.jdbc.read.UndecodableValueException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads SQLite's values, of which any column may hold any kind. Each way takes only the values that
 * are of its type already, so what is stored decides, and nothing is coerced.
 */
final class StoredValues {
  private static final long LARGEST_EXACT_DOUBLE = 1L << 53;

  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern TIME_TEXT =
      Pattern.compile("([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,6})?)?");

  private final Fetch fetch;
  private final boolean unchanging;
  private final Decoding integers;
  private final Decoding reals;
  private final Decoding texts;
  private final Decoding blobs;
  private final Decoding mixed;

  private final Decoding onlyReals;

  StoredValues(Fetch fetch) {
    this(fetch, false);
  }

  private StoredValues(Fetch fetch, boolean unchanging) {
    this.unchanging = unchanging;
    this.fetch = fetch;
    integers =
        Decodings.integer(
            TypeKind.BIGINT, stored(value -> value instanceof Long whole ? whole : null));
    reals = Decodings.floating(stored(StoredValues::real));
    onlyReals = Decodings.floating(stored(value -> value instanceof Double real ? real : null));
    texts =
        Decodings.bytes(
            DataType.VARCHAR,
            stored(value -> value instanceof StoredText text ? text.bytes() : null));
    blobs =
        Decodings.bytes(
            DataType.BLOB, stored(value -> value instanceof byte[] bytes ? bytes : null));
    mixed =
        Decodings.text(DataType.VARCHAR, stored(StoredValues::spelled))
            .noting(
                "is read as text, as no other type holds all of its values; convert it in --select to get another");
  }

  /** The same, for a copy in SQLite that is to store each value as it is stored here. */
  StoredValues unchanging() {
    return new StoredValues(fetch, true);
  }

  List<Decoding> decodings(DeclaredType declared) {
    if (unchanging) {
      return unchanged(declared);
    }
    List<Decoding> ways = new ArrayList<>();
    DataType promised = declared.meant();
    if (promised != null) {
      ways.add(promised(promised));
    }
    // The order matters only while a column holds nothing that tells the ways apart.
    ways.addAll(
        switch (declared.affinity()) {
          case INTEGER, NUMERIC ->
              declared.isUnknown()
                  ? List.of(texts, integers, reals, blobs)
                  : List.of(integers, reals, texts, blobs);
          case REAL -> List.of(reals, integers, texts, blobs);
          case TEXT -> List.of(texts, integers, reals, blobs);
          case NONE ->
              declared.base().isEmpty()
                  ? List.of(texts, integers, reals, blobs)
                  : List.of(blobs, texts, integers, reals);
        });
    ways.add(mixed);
    return ways;
  }

  private List<Decoding> unchanged(DeclaredType declared) {
    DataType promised = declared.meant();
    boolean isNumber =
        promised != null && (promised.kind().isNumber() || promised.kind() == TypeKind.BOOLEAN);
    // Only an affinity turns a whole real into the integer that it was.
    boolean hasAffinity =
        declared.affinity() != DeclaredType.Affinity.NONE && !declared.base().equals("ANY");
    return Stream.concat(
            isNumber ? Stream.of(promised(requireNonNull(promised))) : Stream.empty(),
            Stream.of(texts, integers, hasAffinity ? reals : onlyReals, blobs))
        .toList();
  }

  private Decoding promised(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN ->
          Decodings.bool(
              stored(
                  value ->
                      (value instanceof Long flag && (flag == 0 || flag == 1)) ? flag == 1 : null));
      case DATE ->
          Decodings.date(stored(value -> value instanceof StoredText text ? text.date() : null));
      case TIMESTAMP ->
          Decodings.timestamp(
              type, stored(value -> value instanceof StoredText text ? text.timestamp() : null));
      case TIMESTAMPTZ ->
          Decodings.timestamp(
              type, stored(value -> value instanceof StoredText text ? text.instant() : null));
      case JSON -> Decodings.text(type, stored(StoredValues::json));
      case UUID ->
          Decodings.text(
              type,
              stored(value -> spelledAs(UUID_TEXT, value, text -> text.toLowerCase(Locale.ROOT))));
      case TIME ->
          Decodings.time(
              type.size(),
              stored(
                  value ->
                      spelledAs(
                          TIME_TEXT,
                          value,
                          text -> Duration.ofNanos(LocalTime.parse(text).toNanoOfDay()))));
      default -> {
        Decoding general = Decodings.decimal(type, stored(StoredValues::decimal));
        yield new Decoding(type, new StoredDecimals(type, fetch, general.decoder()));
      }
    };
  }

  /** The column's affinity has turned a JSON number into one of SQLite's. */
  private static @Nullable String json(Object value) {
    String text = spelled(value);
    byte[] bytes = text == null ? new byte[0] : text.getBytes(UTF_8);
    return JsonSyntax.isValid(bytes, 0, bytes.length) ? text : null;
  }

  private static <T> @Nullable T spelledAs(Pattern form, Object value, Function<String, T> parser) {
    return value instanceof StoredText && form.matcher(value.toString()).matches()
        ? parser.apply(value.toString())
        : null;
  }

  private static @Nullable BigDecimal decimal(Object value) {
    boolean number =
        value instanceof Number stored
            ? Double.isFinite(stored.doubleValue())
            : (value instanceof StoredText text && text.decimalPoint() >= 0);
    return number ? new BigDecimal(spelled(value)) : null;
  }

  /** Converts a value as it is stored, or gives null if it is not of the type. */
  private interface Conversion<T> {
    @Nullable T of(Object value);
  }

  private <T> Decodings.Getter<T> stored(Conversion<T> conversion) {
    return (result, column) -> {
      Object value = fetch.value(result, column);
      if (value == null) {
        return null;
      }
      T converted = conversion.of(value);
      if (converted == null) {
        throw UndecodableValueException.refused(
            value instanceof byte[] ? "" : value.toString(),
            "is of another kind than the column's other values, "
                + (unchanging
                    ? "which a migration cannot keep; copy the file with VACUUM INTO, or leave the table out with --exclude"
                    : "and no type holds both blobs and other values; cast the column to BLOB or TEXT in --select"));
      }
      return converted;
    };
  }

  private static @Nullable Double real(Object value) {
    if (!(value instanceof Long whole)) {
      return value instanceof Double real ? real : null;
    }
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
