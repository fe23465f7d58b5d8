package dev.waybill.iceberg.schema;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.api.type.UniqueNames.fold;
import static dev.waybill.sql.DuckDbSql.floorDivided;
import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.JavaFunctions;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Iceberg's partition transforms: as {@code --partition-by} spells them, and as SQL. */
public final class Partitions {
  private static final Pattern TRANSFORM =
      Pattern.compile(
          "(?is)(?:(year|month|day|hour)\\s*\\(|(bucket|truncate)\\s*\\(\\s*(\\d{1,9})\\s*,)\\s*(.+?)\\s*\\)");

  private Partitions() {}

  public static PartitionSpec parse(List<String> texts, Schema schema, TableName table) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (String text : texts) {
      Matcher call = TRANSFORM.matcher(text);
      boolean transformed = find(schema, text) == null && call.matches();
      NestedField field = find(schema, transformed ? call.group(4) : text);
      if (field == null) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--partition-by %s names no column of table %s; give a column, or a transform of one, as in month(sold), bucket(16, id) or truncate(2, code)"
                .formatted(quote(text), table));
      }
      try {
        switch (transformed ? fold(requireNonNullElse(call.group(1), call.group(2))) : "") {
          case "year" -> spec.year(field.name());
          case "month" -> spec.month(field.name());
          case "day" -> spec.day(field.name());
          case "hour" -> spec.hour(field.name());
          case "bucket" -> spec.bucket(field.name(), Integer.parseInt(call.group(3)));
          case "truncate" -> spec.truncate(field.name(), Integer.parseInt(call.group(3)));
          default -> spec.identity(field.name());
        }
        spec.build();
      } catch (IllegalArgumentException | ValidationException e) {
        throw new LoadException(
            ErrorCode.INVALID_OPTION,
            "--partition-by %s does not work with the column's type %s, or with the other keys (%s); choose another"
                .formatted(
                    quote(text),
                    IcebergTypes.name(field.type()),
                    Texts.printable(String.valueOf(e.getMessage()))),
            e);
      }
    }
    return spec.build();
  }

  static @Nullable NestedField find(Schema schema, String name) {
    return schema.columns().stream()
        .filter(field -> field.name().equals(name))
        .findFirst()
        .or(
            () ->
                schema.columns().stream()
                    .filter(field -> fold(field.name()).equals(fold(name)))
                    .findFirst())
        .orElse(null);
  }

  /** What two specs share if they divide rows alike. */
  public static List<String> keys(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(
            field -> field.transform() + "(" + spec.schema().findColumnName(field.sourceId()) + ")")
        .toList();
  }

  public static void requireWritable(PartitionSpec spec, TableName table) {
    for (PartitionField field : spec.fields()) {
      Type source = spec.schema().findType(field.sourceId());
      if (!field.transform().isVoid()
          && (field.transform() instanceof UnknownTransform
              || source == null
              || !IcebergTypes.isWritable(source))) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "table %s is partitioned by %s, whose transform %s Waybill cannot compute; load into a new table"
                .formatted(table, quote(field.name()), quote(field.transform().toString())));
      }
    }
  }

  /** SQL over a table's columns for the text that {@link #value} reads. */
  public static String sql(PartitionField field, Schema schema, DuckDb duckDb) {
    if (field.transform().isVoid()) {
      return "NULL";
    }
    Type type = schema.findType(field.sourceId());
    String value = requireNonNull(path(schema.columns(), null, field.sourceId()));
    String utc = IcebergValues.inUtc(value, type);
    // Not by a cast, which rounds nanoseconds up into the next day.
    String units =
        type.typeId() == Type.TypeID.TIMESTAMP_NANO
            ? "epoch_ns(%s)".formatted(value)
            : "epoch_us(%s)".formatted(value);
    long hour = type.typeId() == Type.TypeID.TIMESTAMP_NANO ? 3_600_000_000_000L : 3_600_000_000L;
    String days =
        type.typeId() == Type.TypeID.DATE
            ? "(%s - DATE '1970-01-01')".formatted(utc)
            : floorDivided(units, 24 * hour);
    String date = "DATE '1970-01-01' + CAST(%s AS INTEGER)".formatted(days);
    return switch (field.transform().toString()) {
      case "identity" -> IcebergValues.text(value, type);
      case "year" -> "year(%s) - 1970".formatted(date);
      case "month" -> "(year(%1$s) - 1970) * 12 + month(%1$s) - 1".formatted(date);
      case "day" -> days;
      case "hour" -> floorDivided(units, hour);
      default ->
          "%s(%s)".formatted(byLibrary(field, type, duckDb), IcebergValues.text(value, type));
    };
  }

  /** Buckets need a hash that DuckDB lacks, and truncation has a rule for each type. */
  @SuppressWarnings("unchecked")
  private static String byLibrary(PartitionField field, Type type, DuckDb duckDb) {
    Function<Object, ?> transform = (Function<Object, ?>) field.transform().bind(type);
    return JavaFunctions.text(
        duckDb,
        text -> {
          Object result = transform.apply(IcebergValues.parse(text, type));
          return result instanceof ByteBuffer bytes
              ? HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes))
              : result.toString();
        });
  }

  private static @Nullable String path(List<NestedField> fields, @Nullable String parent, int id) {
    for (int i = 0; i < fields.size(); i++) {
      NestedField field = fields.get(i);
      String value =
          parent == null
              ? identifier(field.name())
              : "struct_extract_at(%s, %s)".formatted(parent, i + 1);
      String found =
          field.fieldId() == id ? value : path(IcebergTypes.members(field.type()), value, id);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** A file's partition, from the text of each key. */
  public static PartitionData value(PartitionSpec spec, List<@Nullable String> texts) {
    PartitionData partition = new PartitionData(spec.partitionType());
    for (int i = 0; i < texts.size(); i++) {
      String text = texts.get(i);
      if (text != null) {
        boolean days = spec.fields().get(i).transform().toString().equals("day");
        partition.set(
            i,
            IcebergValues.parse(
                text,
                days ? Types.IntegerType.get() : spec.partitionType().fields().get(i).type()));
      }
    }
    return partition;
  }
}
