package dev.waybill.delta;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.table.TableField;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.List;

/** Turns Delta's schemas into the fields to find in a table's files. */
final class Schemas {
  /** How the files name their columns. */
  enum Mapping {
    NONE,
    NAME,
    ID
  }

  private Schemas() {}

  static List<TableField> fields(StructType schema, Mapping mapping) {
    return schema.fields().stream().map(field -> field(field, mapping)).toList();
  }

  /** What the log calls a field, in partition values and statistics. */
  static String physicalName(TableField field) {
    return requireNonNull(field.storedNames()).get(0);
  }

  private static TableField field(StructField field, Mapping mapping) {
    TableField value = member(field.getName(), field.getDataType(), mapping);
    String physical =
        mapping == Mapping.NONE
            ? null
            : field.getMetadata().getString("delta.columnMapping.physicalName");
    return new TableField(
        new Column(
            field.getName(),
            value.type(),
            field.isNullable(),
            field.getMetadata().get("comment") instanceof String comment ? comment : null),
        mapping == Mapping.ID ? field.getMetadata().getLong("delta.columnMapping.id") : null,
        List.of(requireNonNullElse(physical, field.getName())),
        null,
        value.children());
  }

  private static TableField member(
      String name, io.delta.kernel.types.DataType delta, Mapping mapping) {
    List<TableField> children = List.of();
    DataType type;
    if (delta instanceof StructType struct && struct.length() > 0) {
      children = fields(struct, mapping);
      type =
          DataType.struct(
              children.stream().map(child -> Column.of(child.name(), child.type())).toList());
    } else if (delta instanceof ArrayType array) {
      children = List.of(member(name, array.getElementType(), mapping));
      type = DataType.list(children.get(0).type());
    } else if (delta instanceof MapType map) {
      children =
          List.of(
              member(name, map.getKeyType(), mapping), member(name, map.getValueType(), mapping));
      type = DataType.map(children.get(0).type(), children.get(1).type());
    } else if (delta instanceof DecimalType decimal) {
      type = DataType.decimal(decimal.getPrecision(), decimal.getScale());
    } else {
      // A string may have a collation, which changes no value.
      type = delta instanceof StringType ? DataType.VARCHAR : plain(name, delta.toString());
    }
    return new TableField(Column.of(name, type), null, null, null, children);
  }

  private static DataType plain(String column, String type) {
    return switch (type) {
      case "boolean" -> DataType.BOOLEAN;
      case "byte" -> DataType.of(TypeKind.TINYINT);
      case "short" -> DataType.SMALLINT;
      case "integer" -> DataType.INTEGER;
      case "long" -> DataType.BIGINT;
      case "float" -> DataType.FLOAT;
      case "double" -> DataType.DOUBLE;
      case "binary" -> DataType.BLOB;
      case "date" -> DataType.DATE;
      case "timestamp" -> DataType.TIMESTAMPTZ;
      case "timestamp_ntz" -> DataType.TIMESTAMP;
      case "variant" -> DataType.of(TypeKind.VARIANT);
      default ->
          throw new LoadException(
              ErrorCode.UNSUPPORTED_TYPE,
              "column %s has the Delta type %s, which cannot be loaded; make a table without it"
                  .formatted(Texts.quote(column), Texts.printable(type)));
    };
  }
}
