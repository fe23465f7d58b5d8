package dev.waybill.files.format.parquet;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDbSql;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** SQL that reads a plain stored value as the type that {@link ArrowSchema} states for it. */
final class ArrowMeaning {
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final long MICROS_PER_DAY = MILLIS_PER_DAY * 1000;

  private ArrowMeaning() {}

  /** The stated type if values of the stored one can stand for it, and else the stored one. */
  static DataType of(DataType stored, DataType stated) {
    TypeKind from = stored.kind();
    if (isTimestamp(stored) && isTimestamp(stated)) {
      // Only the zone is in doubt.
      return DataType.sized(stated.kind(), stored.size());
    }
    boolean standsFor =
        switch (stated.kind()) {
          case INTERVAL, TIMESTAMP, TIMESTAMPTZ, DATE -> from == TypeKind.BIGINT;
          case TIME -> from == TypeKind.INTEGER && stated.size() == 0;
          case BOOLEAN -> from == TypeKind.TINYINT;
          case JSON -> from == TypeKind.VARCHAR;
          case UUID -> from == TypeKind.BLOB;
          default -> false;
        };
    return standsFor ? stated : stored;
  }

  private static boolean isTimestamp(DataType type) {
    return type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMPTZ;
  }

  /** The type of what {@link #read} gives. */
  static DataType result(DataType stated) {
    boolean micros =
        stated.kind() == TypeKind.INTERVAL
            || (stated.kind().hasFraction() && !stated.inNanoseconds());
    return micros ? DataType.of(stated.kind()) : stated.mapMembers(ArrowMeaning::result);
  }

  /** The value; NULL for a {@link #misfit}. */
  static String read(String value, DataType from, DataType to) {
    String micros = micros(value, to);
    String read =
        switch (to.kind()) {
          // In days only where a batch's nanoseconds would overflow: a day is not always 24 hours.
          case INTERVAL ->
              "CASE WHEN abs(%1$s) < %2$s THEN to_microseconds(%1$s) ELSE to_days(CAST(%1$s // %3$s AS INTEGER)) + to_microseconds(%1$s %% %3$s) END"
                  .formatted(micros, Long.MAX_VALUE / 1000, MICROS_PER_DAY);
          case TIMESTAMP, TIMESTAMPTZ ->
              isTimestamp(from)
                  ? withOtherZoning(value, to)
                  : timestamp(to.inNanoseconds() ? value : micros, to);
          case TIME -> "CAST(make_timestamp(%s) AS TIME)".formatted(micros);
          case DATE -> "CAST(make_timestamp(%s * 1000) AS DATE)".formatted(value);
          case BOOLEAN -> "(" + value + " <> 0)";
          default -> "TRY_CAST(%s AS %s)".formatted(value, DuckDbSql.type(to));
        };
    String misfit = misfit(value, from, to);
    return misfit == null ? read : "CASE WHEN NOT %s THEN %s END".formatted(misfit, read);
  }

  private static String micros(String count, DataType unit) {
    return unit.inNanoseconds()
        ? "(%s // 1000)".formatted(count)
        : "(CAST(%s AS BIGINT) * %s)".formatted(count, microsIn(unit));
  }

  private static long microsIn(DataType unit) {
    return (long) Math.pow(10, DataType.MICROSECONDS - unit.size());
  }

  private static String withOtherZoning(String value, DataType to) {
    return "CASE WHEN isfinite(%1$s) THEN %2$s ELSE CAST(CAST(%1$s AS VARCHAR) AS %3$s) END"
        .formatted(
            value,
            timestamp((to.inNanoseconds() ? "epoch_ns(" : "epoch_us(") + value + ")", to),
            DuckDbSql.type(to));
  }

  /** From a count since 1970 in UTC. A cast would apply the load's zone. */
  private static String timestamp(String count, DataType to) {
    boolean zoned = to.kind() == TypeKind.TIMESTAMPTZ;
    if (!to.inNanoseconds()) {
      return (zoned ? "make_timestamptz(" : "make_timestamp(") + count + ")";
    }
    String local = "make_timestamp_ns(" + count + ")";
    return zoned
        ? "CAST(CAST(%s AS VARCHAR) || '+00' AS %s)".formatted(local, DuckDbSql.type(to))
        : local;
  }

  /** Whether a stored count is no value of its type here; null if all are. */
  static @Nullable String misfit(String count, DataType from, DataType to) {
    if (from.kind() == to.kind() || !from.kind().isInteger()) {
      return null;
    }
    return switch (to.kind()) {
      case INTERVAL ->
          to.inNanoseconds() ? "(%s %% 1000 <> 0)".formatted(count) : beyond(count, microsIn(to));
      case TIMESTAMP, TIMESTAMPTZ -> beyond(count, to.inNanoseconds() ? 1 : microsIn(to));
      case TIME -> "(%s NOT BETWEEN 0 AND 86399)".formatted(count);
      case DATE -> "(%s %% %s <> 0 OR %s)".formatted(count, MILLIS_PER_DAY, beyond(count, 1000));
      default -> null;
    };
  }

  private static String beyond(String count, long factor) {
    return "(%1$s NOT BETWEEN -%2$s AND %2$s)".formatted(count, (Long.MAX_VALUE - 1) / factor);
  }
}
