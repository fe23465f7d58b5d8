package dev.waybill.files.format.parquet;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.InputFile;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column as a file's footer has it.
 *
 * @param leaves how many columns of plain values store it
 * @param widestDecimal the greatest precision of a decimal in it; 0 if it has none
 */
record StoredColumn(
    String name, int leaves, boolean hasInt96, int widestDecimal, List<StoredColumn> children) {
  /** An entry of the schema, which lists a tree depth first. */
  private record Node(String name, int children, boolean int96, int precision) {}

  static List<StoredColumn> read(InputFile file, DuckDb duckDb) {
    Iterator<Node> nodes =
        duckDb
            .query(
                "SELECT name, num_children, type, precision, logical_type FROM parquet_schema(%s) WHERE column_id > 0"
                    .formatted(DuckDbSql.fileLiteral(file.local())),
                row ->
                    new Node(
                        row.getString(1),
                        row.getInt(2),
                        "INT96".equals(row.getString(3)),
                        Math.max(row.getInt(4), precisionIn(row.getString(5)))))
            .iterator();
    List<StoredColumn> columns = new ArrayList<>();
    while (nodes.hasNext()) {
      columns.add(next(nodes));
    }
    return columns;
  }

  private static int precisionIn(@Nullable String logicalType) {
    return logicalType != null && logicalType.startsWith("Decimal")
        ? Integer.parseInt(logicalType.replaceAll(".*precision=|\\D", ""))
        : 0;
  }

  private static StoredColumn next(Iterator<Node> nodes) {
    Node node = nodes.next();
    int leaves = node.children() == 0 ? 1 : 0;
    boolean int96 = node.int96();
    int precision = node.precision();
    List<StoredColumn> children = new ArrayList<>();
    for (int i = 0; i < node.children(); i++) {
      StoredColumn child = next(nodes);
      children.add(child);
      leaves += child.leaves;
      int96 |= child.hasInt96;
      precision = Math.max(precision, child.widestDecimal);
    }
    return new StoredColumn(node.name(), leaves, int96, precision, children);
  }

  /**
   * The type that DuckDB gives this column, with its members spelled as in the file. DuckDB numbers
   * those that differ only in letter case, by their position.
   */
  DataType spelled(DataType type) {
    List<Column> members = type.members();
    if (members.size() < 2) {
      return type.mapMembers(this::spelled);
    }
    // Lists are wrapped in groups of one, in several ways.
    if (children.size() == 1) {
      return children.get(0).spelled(type);
    }
    if (children.size() != members.size()) {
      return type;
    }
    List<Column> spelled = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      StoredColumn child = children.get(i);
      spelled.add(Column.of(child.name, child.spelled(members.get(i).type())));
    }
    return type.kind() == TypeKind.MAP
        ? DataType.map(spelled.get(0).type(), spelled.get(1).type())
        : DataType.struct(spelled);
  }
}
