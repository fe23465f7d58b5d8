package dev.waybill.files.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Orders the texts in which DuckDB states the least and greatest values of a column. */
public final class Bounds {
  private static final Pattern MOMENT =
      Pattern.compile("(\\d{4,9})(-\\d\\d-\\d\\d)( \\(BC\\))?( [\\d:.]+)?(?:\\+00)?");
  private static final Pattern NUMBER =
      Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d{1,4})?");
  private static final BigDecimal ENDLESS = new BigDecimal("1e400");

  /** Ordered by its number, then by the bytes of its text. */
  private record Key(BigDecimal number, String text) {}

  private Bounds() {}

  /** The text as a catalog keeps it; null if it is no bound that can be relied on. */
  public static @Nullable String usable(@Nullable String text, DataType type) {
    if (text == null || key(text, type) == null) {
      return null;
    }
    return type.kind() == TypeKind.BOOLEAN ? requireNonNull(key(text, type)).text() : text;
  }

  /** Compares two {@link #usable} bounds. */
  static int compare(String left, String right, DataType type) {
    Key one = requireNonNull(key(left, type));
    Key other = requireNonNull(key(right, type));
    int order = one.number().compareTo(other.number());
    return order != 0
        ? order
        : Arrays.compareUnsigned(one.text().getBytes(UTF_8), other.text().getBytes(UTF_8));
  }

  private static @Nullable Key key(String text, DataType type) {
    return switch (type.kind()) {
      case BOOLEAN ->
          text.matches("0|1|true|false") ? text(text.matches("1|true") ? "1" : "0") : null;
      case TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          UTINYINT,
          USMALLINT,
          UINTEGER,
          UBIGINT,
          DECIMAL,
          FLOAT,
          DOUBLE ->
          NUMBER.matcher(text).matches() ? new Key(new BigDecimal(text), "") : endless(text);
      case VARCHAR, JSON, UUID, TIME -> text.indexOf(0) < 0 ? text(text) : null;
      case BLOB -> text.matches("[0-9A-F]*") ? text(text) : null;
      case DATE, TIMESTAMP, TIMESTAMPTZ -> moment(text);
      case HUGEINT,
          UHUGEINT,
          BIGNUM,
          ENUM,
          BIT,
          TIMETZ,
          INTERVAL,
          GEOMETRY,
          VARIANT,
          LIST,
          ARRAY,
          STRUCT,
          TUPLE,
          MAP,
          UNION ->
          null;
    };
  }

  private static Key text(String text) {
    return new Key(BigDecimal.ZERO, text);
  }

  private static @Nullable Key moment(String text) {
    Matcher parts = MOMENT.matcher(text);
    if (!parts.matches()) {
      return endless(text);
    }
    BigDecimal year = new BigDecimal(parts.group(1));
    return new Key(
        parts.group(3) == null ? year : year.negate(),
        parts.group(2) + requireNonNullElse(parts.group(4), " 00:00:00"));
  }

  private static @Nullable Key endless(String text) {
    return text.matches("-?inf(inity)?")
        ? new Key(text.startsWith("-") ? ENDLESS.negate() : ENDLESS, "")
        : null;
  }
}
