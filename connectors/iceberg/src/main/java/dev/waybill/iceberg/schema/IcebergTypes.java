package dev.waybill.iceberg.schema;

import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.write.ParquetTypes;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Maps types to Iceberg's and back. */
public final class IcebergTypes {

  private IcebergTypes() {}

  /** The type in which a new column's values are wanted. JSON is then stored as its text. */
  public static DataType delivered(DataType source) {
    return widened(ParquetTypes.storable(source));
  }

  private static DataType widened(DataType type) {
    return switch (type.kind()) {
      case TINYINT, SMALLINT, UTINYINT, USMALLINT -> DataType.INTEGER;
      case UINTEGER -> DataType.BIGINT;
      case UBIGINT -> DataType.decimal(20, 0);
      case GEOMETRY -> DataType.VARCHAR;
      case TIME -> type.inNanoseconds() ? DataType.VARCHAR : type;
      default -> type.mapMembers(IcebergTypes::widened);
    };
  }

  /** The type of a new column, whose members are numbered from {@code lastId} on. */
  public static Type of(DataType source, AtomicInteger lastId) {
    DataType type = delivered(source);
    return switch (type.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INTEGER -> Types.IntegerType.get();
      case BIGINT -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(type.size(), type.scale());
      case VARCHAR, JSON -> Types.StringType.get();
      case BLOB -> Types.BinaryType.get();
      case UUID -> Types.UUIDType.get();
      case DATE -> Types.DateType.get();
      case TIME -> Types.TimeType.get();
      case TIMESTAMP ->
          type.inNanoseconds()
              ? Types.TimestampNanoType.withoutZone()
              : Types.TimestampType.withoutZone();
      case TIMESTAMPTZ ->
          type.inNanoseconds()
              ? Types.TimestampNanoType.withZone()
              : Types.TimestampType.withZone();
      case LIST -> Types.ListType.ofOptional(lastId.incrementAndGet(), of(type.element(), lastId));
      case MAP ->
          Types.MapType.ofOptional(
              lastId.incrementAndGet(),
              lastId.incrementAndGet(),
              of(type.members().get(0).type(), lastId),
              of(type.members().get(1).type(), lastId));
      case STRUCT ->
          Types.StructType.of(
              type.members().stream()
                  .map(
                      member ->
                          optional(
                              lastId.incrementAndGet(), member.name(), of(member.type(), lastId)))
                  .toList());
      case TINYINT,
          SMALLINT,
          HUGEINT,
          UTINYINT,
          USMALLINT,
          UINTEGER,
          UBIGINT,
          UHUGEINT,
          BIGNUM,
          ENUM,
          BIT,
          TIMETZ,
          INTERVAL,
          GEOMETRY,
          VARIANT,
          ARRAY,
          TUPLE,
          UNION ->
          throw new IllegalStateException(type + " is never delivered");
    };
  }

  /** The type that holds a column's values. */
  public static DataType read(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INTEGER, UNKNOWN -> DataType.INTEGER;
      case LONG -> DataType.BIGINT;
      case FLOAT -> DataType.FLOAT;
      case DOUBLE -> DataType.DOUBLE;
      case DECIMAL ->
          DataType.decimal(
              ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME;
      case TIMESTAMP -> hasZone(type) ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
      case TIMESTAMP_NANO ->
          DataType.sized(
              hasZone(type) ? TypeKind.TIMESTAMPTZ : TypeKind.TIMESTAMP, DataType.NANOSECONDS);
      case STRING -> DataType.VARCHAR;
      case UUID -> DataType.of(TypeKind.UUID);
      case FIXED, BINARY -> DataType.BLOB;
      case GEOMETRY, GEOGRAPHY -> DataType.of(TypeKind.GEOMETRY);
      case VARIANT -> DataType.of(TypeKind.VARIANT);
      case LIST -> DataType.list(read(type.asListType().elementType()));
      case MAP ->
          DataType.map(read(type.asMapType().keyType()), read(type.asMapType().valueType()));
      case STRUCT ->
          DataType.struct(
              members(type).stream()
                  .map(member -> Column.of(member.name(), read(member.type())))
                  .toList());
    };
  }

  public static Column column(NestedField field) {
    return new Column(field.name(), read(field.type()), field.isOptional(), field.doc());
  }

  public static List<NestedField> members(Type type) {
    return type.isNestedType() ? type.asNestedType().fields() : List.of();
  }

  static boolean hasZone(Type type) {
    return type.equals(Types.TimestampType.withZone())
        || type.equals(Types.TimestampNanoType.withZone());
  }

  /** Whether DuckDB writes the Parquet type that Iceberg demands. */
  public static boolean isWritable(Type type) {
    return !EnumSet.of(
                Type.TypeID.FIXED,
                Type.TypeID.GEOMETRY,
                Type.TypeID.GEOGRAPHY,
                Type.TypeID.VARIANT,
                Type.TypeID.UNKNOWN)
            .contains(type.typeId())
        && members(type).stream().allMatch(member -> isWritable(member.type()));
  }

  /** Iceberg's spelling, without field ids. */
  public static String name(Type type) {
    if (!type.isNestedType()) {
      return type.toString();
    }
    return members(type).stream()
        .map(member -> (type.isStructType() ? member.name() + ": " : "") + name(member.type()))
        .collect(joining(", ", type.typeId().name().toLowerCase(Locale.ROOT) + "<", ">"));
  }
}
