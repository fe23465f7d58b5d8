package dev.waybill.ducklake.layout;

import static dev.waybill.api.type.UniqueNames.fold;
import static dev.waybill.sql.DuckDbSql.floorDivided;
import static dev.waybill.sql.DuckDbSql.identifier;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.Partitioning;
import dev.waybill.files.disk.FolderNames;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.JavaFunctions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** The values of partition keys, and their folders, exactly as the extension has them. */
final class PartitionKeys {
  private static final long MICROS_IN_HOUR = 3_600_000_000L;

  private PartitionKeys() {}

  /** SQL over a table's columns for a key that is computable. */
  static String sql(Partitioning.Key key, List<LakeField> fields, DuckDb duckDb) {
    LakeField field = requireNonNull(key.field(fields));
    String value = identifier(field.name());
    if (key.buckets() > 0) {
      return bucket(value, field, key.buckets(), duckDb);
    }
    boolean zoned = field.type().kind() == TypeKind.TIMESTAMPTZ;
    String utc = zoned ? "timezone('UTC', %s)".formatted(value) : value;
    // Not by a cast, which rounds nanoseconds up into the next day.
    String time =
        field.typeName().equals("timestamp_ns")
            ? "make_timestamp(%s)"
                .formatted(finite(value, floorDivided("epoch_ns(" + value + ")", 1000)))
            : utc;
    return switch (key.transform()) {
      case "identity" ->
          zoned
              ? "CAST(%s AS VARCHAR) || CASE WHEN isfinite(%s) THEN '+00' ELSE '' END"
                  .formatted(utc, value)
              : value;
      case "epoch_year" -> "year(%s) - 1970".formatted(time);
      case "epoch_month" -> "(year(%1$s) - 1970) * 12 + month(%1$s) - 1".formatted(time);
      case "epoch_day" -> finite(value, "CAST(%s AS DATE) - DATE '1970-01-01'".formatted(time));
      case "epoch_hour" -> finite(value, floorDivided("epoch_us(" + time + ")", MICROS_IN_HOUR));
      default -> key.transform() + "(" + utc + ")";
    };
  }

  private static String finite(String value, String result) {
    return "CASE WHEN isfinite(%s) THEN %s END".formatted(value, result);
  }

  private static String bucket(String value, LakeField field, int buckets, DuckDb duckDb) {
    ToIntFunction<byte[]> bucket =
        bytes -> (MurmurHash3.hash32x86(bytes) & Integer.MAX_VALUE) % buckets;
    String number = storedNumber(value, field);
    if (number != null) {
      return "%s(CAST(%s AS BIGINT))"
          .formatted(JavaFunctions.number(duckDb, each -> bucket.applyAsInt(bytes(each))), number);
    }
    TypeKind kind = field.type().kind();
    Function<String, byte[]> bytes;
    String text;
    if (kind.isFloatingPoint()) {
      text =
          "replace(replace(CAST(CAST(%s AS DOUBLE) AS VARCHAR), 'inf', 'Infinity'), 'nan', 'NaN')"
              .formatted(value);
      // Adding zero turns a negative one into it.
      bytes = each -> bytes(Double.doubleToLongBits(Double.parseDouble(each) + 0.0));
    } else if (kind == TypeKind.BLOB) {
      text = "hex(%s)".formatted(value);
      bytes = HexFormat.of()::parseHex;
    } else {
      text = "CAST(%s AS VARCHAR)".formatted(value);
      bytes = each -> each.getBytes(UTF_8);
    }
    return "%s(%s)"
        .formatted(
            JavaFunctions.text(
                duckDb, each -> Integer.toString(bucket.applyAsInt(bytes.apply(each)))),
            text);
  }

  private static byte[] bytes(long number) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(number).array();
  }

  /** The signed integer as which DuckDB holds a value; null if it holds it otherwise. */
  private static @Nullable String storedNumber(String value, LakeField field) {
    DataType type = field.type();
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT -> value;
      case DECIMAL ->
          type.size() > 18 ? null : "replace(CAST(%s AS VARCHAR), '.', '')".formatted(value);
      case DATE -> orInfinity(value, "%s - DATE '1970-01-01'", Integer.MAX_VALUE);
      case TIME -> (type.inNanoseconds() ? "epoch_ns(%s)" : "epoch_us(%s)").formatted(value);
      case TIMESTAMP, TIMESTAMPTZ ->
          orInfinity(
              value,
              switch (field.typeName()) {
                case "timestamp_s" -> "epoch_ms(%s) // 1000";
                case "timestamp_ms" -> "epoch_ms(%s)";
                default -> type.inNanoseconds() ? "epoch_ns(%s)" : "epoch_us(%s)";
              },
              Long.MAX_VALUE);
      default -> null;
    };
  }

  private static String orInfinity(String value, String finite, long infinity) {
    return "CASE WHEN isfinite(%1$s) THEN %2$s WHEN %1$s = 'infinity' THEN %3$s WHEN %1$s = '-infinity' THEN -%3$s END"
        .formatted(value, finite.formatted(value), infinity);
  }

  /** Such as {@code year=2031/year_paid=2032/}. The extension fails to join files in other ones. */
  static String folders(LakeTable table, List<@Nullable String> values) {
    StringBuilder folders = new StringBuilder();
    Set<String> used = new HashSet<>();
    for (int i = 0; i < values.size(); i++) {
      Partitioning.Key key = table.partitioning().keys().get(i);
      String column = requireNonNull(key.field(table.fields())).name();
      String label = key.isIdentity() ? column : key.transform().replaceFirst("\\(.*", "");
      if (used.contains(fold(label))) {
        label += "_" + column;
      }
      used.add(fold(label));
      folders.append(FolderNames.asDuckDbSpells(label, values.get(i))).append('/');
    }
    return folders.toString();
  }
}
