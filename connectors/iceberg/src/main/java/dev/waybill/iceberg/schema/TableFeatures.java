package dev.waybill.iceberg.schema;

import static dev.waybill.api.Texts.quote;
import static dev.waybill.api.type.UniqueNames.fold;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Refuses a table that Waybill would read or write wrongly as a whole. */
public final class TableFeatures {
  private static final int NEWEST_FORMAT = 3;

  private TableFeatures() {}

  public static void requireKnown(BaseTable table, Schema schema, TableName name) {
    int version = table.operations().current().formatVersion();
    if (version > NEWEST_FORMAT) {
      throw refusal(
          name,
          "has format version %s, and Waybill knows 1 to %s".formatted(version, NEWEST_FORMAT));
    }
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw refusal(name, "is encrypted, and Waybill has no key");
    }
    Set<String> seen = new HashSet<>();
    for (String column : TypeUtil.indexNameById(schema.asStruct()).values()) {
      if (!seen.add(fold(column))) {
        throw refusal(
            name, "has two columns called %s in different letter case".formatted(quote(column)));
      }
    }
  }

  /** DuckDB would read them without their coordinate system. */
  public static void requireReadable(Schema schema, TableName name) {
    for (NestedField field : TypeUtil.indexById(schema.asStruct()).values()) {
      if (field.type().typeId() == Type.TypeID.GEOMETRY
          || field.type().typeId() == Type.TypeID.GEOGRAPHY) {
        throw refusal(
            name,
            "has %s of the type %s, which Waybill cannot read"
                .formatted(quote(field.name()), field.type()));
      }
    }
  }

  public static LoadException refusal(TableName name, String cause) {
    return new LoadException(
        ErrorCode.UNSUPPORTED_TYPE,
        "table %s %s; copy it to a plain table with the engine that wrote it"
            .formatted(name, cause));
  }
}
