package dev.waybill.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;

import dev.waybill.api.TableName;
import dev.waybill.testkit.EdgeValues;
import dev.waybill.testkit.MirroredSource;
import dev.waybill.testkit.TestRows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A catalog whose tables Iceberg's library writes. */
final class MirroredCatalog extends MirroredSource {
  private final TestCatalog catalog;

  MirroredCatalog(Path folder, TestCatalog catalog) {
    super(folder);
    this.catalog = catalog;
  }

  @Override
  protected String address() {
    return catalog.location();
  }

  @Override
  public List<EdgeValues> edgeValues() {
    return EdgeValues.ofTypes(
        "BOOLEAN", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(38,10)", "VARCHAR", "UUID");
  }

  private static Schema schema(List<Field> fields) {
    List<NestedField> columns = new ArrayList<>();
    for (Field field : fields) {
      String type =
          switch (field.type()) {
            case "INTEGER" -> "int";
            case "BIGINT" -> "long";
            case "VARCHAR" -> "string";
            default -> field.type();
          };
      NestedField column =
          optional(columns.size() + 1, field.name(), Types.fromPrimitiveString(type));
      columns.add(field.required() ? column.asRequired() : column);
    }
    return new Schema(columns);
  }

  @Override
  protected void createTable(String name, List<Field> fields) {
    catalog.create(new TableName(null, name), schema(fields), PartitionSpec.unpartitioned(), 2);
  }

  @Override
  protected void createView(String name, List<Field> fields, String query) {
    TableIdentifier id = TestCatalog.id(new TableName(null, name));
    catalog
        .backend
        .buildView(id)
        .withSchema(schema(fields))
        .withDefaultNamespace(id.namespace())
        .withQuery("spark", query)
        .create();
  }

  @Override
  protected void append(String name, TestRows rows) {
    Table table = catalog.table(new TableName(null, name));
    Rows.append(
        table,
        table.schema(),
        null,
        rows.values().stream().map(row -> Rows.of(table.schema(), row.toArray())).toList());
  }
}
