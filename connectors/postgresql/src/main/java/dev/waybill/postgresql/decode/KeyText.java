package dev.waybill.postgresql.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.source.ChangeSpool;
import dev.waybill.postgresql.type.PgType;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Spells a key's binary values so that both DuckDB and the server read them back. */
public final class KeyText {
  /** Gives null for a value that has no such spelling. */
  public interface Speller {
    @Nullable String spell(byte[] bytes, int at, int length);
  }

  private static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);
  private static final int LAST_YEAR = 9999;

  private KeyText() {}

  /** Null for a type whose values have none. */
  public static @Nullable Speller of(PgType.Family family) {
    return switch (family) {
      case SMALLINT -> (bytes, at, length) -> Integer.toString(BigEndian.shortAt(bytes, at));
      case INTEGER -> (bytes, at, length) -> Integer.toString(BigEndian.intAt(bytes, at));
      case BIGINT -> (bytes, at, length) -> Long.toString(BigEndian.longAt(bytes, at));
      case BOOLEAN -> (bytes, at, length) -> Boolean.toString(bytes[at] != 0);
      case TEXT, VARCHAR, CHAR, NAME, ENUM ->
          (bytes, at, length) -> new String(bytes, at, length, UTF_8);
      case UUID ->
          (bytes, at, length) ->
              new UUID(BigEndian.longAt(bytes, at), BigEndian.longAt(bytes, at + Long.BYTES))
                  .toString();
      case BYTEA ->
          (bytes, at, length) -> ChangeSpool.spell(Arrays.copyOfRange(bytes, at, at + length));
      // A cast would round a fraction, and so could give the key of another row.
      case NUMERIC ->
          (bytes, at, length) ->
              Numeric.isFinite(bytes, at) && Numeric.scale(bytes, at) == 0
                  ? Numeric.text(bytes, at)
                  : null;
      case DATE ->
          (bytes, at, length) ->
              time(
                  EPOCH.plusDays(BigEndian.intAt(bytes, at)), DateTimeFormatter.ISO_LOCAL_DATE, "");
      case TIMESTAMP, TIMESTAMPTZ ->
          (bytes, at, length) ->
              time(
                  EPOCH.plus(BigEndian.longAt(bytes, at), ChronoUnit.MICROS),
                  DateTimeFormatter.ISO_LOCAL_DATE_TIME,
                  family == PgType.Family.TIMESTAMPTZ ? "+00" : "");
      default -> null;
    };
  }

  private static @Nullable String time(
      LocalDateTime time, DateTimeFormatter format, String offset) {
    return time.getYear() < 1 || time.getYear() > LAST_YEAR ? null : format.format(time) + offset;
  }
}
