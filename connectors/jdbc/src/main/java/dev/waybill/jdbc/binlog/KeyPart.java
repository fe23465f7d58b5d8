package dev.waybill.jdbc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.source.ChangeSpool;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One column of a primary key.
 *
 * @param index its place in the log's rows
 * @param type the name of its type, in lower case
 * @param bytes the most that a value has
 */
record KeyPart(
    String name, int index, String type, boolean isUnsigned, String charset, long bytes) {
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);

  /** The library reads earlier dates in the Julian calendar, and the server in ours. */
  private static final int FIRST_YEAR = 1583;

  private static final String UTC = "+00";

  /** A logged value as a {@link ChangeSpool} takes it; null if it has no sure spelling. */
  @Nullable String spell(@Nullable Serializable value) {
    Integer bits = INTEGER_BITS.get(type);
    if (bits != null && value instanceof Number number) {
      return isUnsigned
          ? Long.toUnsignedString(number.longValue() & (-1L >>> (Long.SIZE - bits)))
          : number.toString();
    }
    return switch (type) {
      case "decimal" -> value instanceof BigDecimal number ? number.toPlainString() : null;
      case "char", "varchar" -> value instanceof byte[] text ? decode(text) : null;
      // The log leaves out the zeros at the end of a BINARY.
      case "binary" ->
          value instanceof byte[] some ? ChangeSpool.spell(Arrays.copyOf(some, (int) bytes)) : null;
      case "varbinary" -> value instanceof byte[] all ? ChangeSpool.spell(all) : null;
      case "date", "datetime", "timestamp" -> value instanceof Long micros ? time(micros) : null;
      default -> null;
    };
  }

  /** Text is logged in its column's own character set. */
  private @Nullable String decode(byte[] bytes) {
    if (charset.matches("ucs2|utf16.*|utf32|swe7")) {
      return null;
    }
    String text = new String(bytes, encoding());
    return text.indexOf('\uFFFD') < 0 ? text : null;
  }

  /** Of any other character set, only ASCII is read. */
  private Charset encoding() {
    return charset.startsWith("utf8")
        ? UTF_8
        : charset.equals("latin1") ? Charset.forName("windows-1252") : StandardCharsets.US_ASCII;
  }

  private @Nullable String time(long micros) {
    LocalDateTime time =
        LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC);
    if (time.getYear() < FIRST_YEAR || (micros == 0 && type.equals("timestamp"))) {
      return null;
    }
    return type.equals("date")
        ? time.toLocalDate().toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
            + (type.equals("timestamp") ? UTC : "");
  }

  /** The SQL for what {@link #spell} gave. It means the same whatever the session's mode. */
  String literal(String spelled) {
    return switch (type) {
      // MariaDB does not convert text in a list of rows, and would find none.
      case "char", "varchar" ->
          "_%s x'%s'".formatted(charset, HexFormat.of().formatHex(spelled.getBytes(encoding())));
      case "binary", "varbinary" -> "x'" + ChangeSpool.hexOf(spelled) + "'";
      case "date", "datetime", "timestamp" -> "'" + spelled.replace(UTC, "") + "'";
      default -> spelled;
    };
  }
}
