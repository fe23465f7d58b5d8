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
 * @param id its field id, if it has one
 * @param leaves how many columns of plain values store it
 * @param widestDecimal the greatest precision of a decimal in it; 0 if it has none
 */
public record ParquetColumn(
    String name,
    @Nullable Long id,
    int leaves,
    boolean hasInt96,
    int widestDecimal,
    List<ParquetColumn> children) {
  private static final String LAYOUTS =
      """
      SELECT file_name, md5(string_agg(CAST(
          (column_id > 0 AND repetition_type = 'REPEATED', CASE WHEN column_id > 0 THEN name END,
           %s, type, num_children, converted_type, logical_type, scale, precision, duckdb_type)
          AS VARCHAR), '' ORDER BY column_id)) AS layout
      FROM parquet_schema(%s) GROUP BY file_name
      """;

  /** An entry of the schema, which lists a tree depth first. */
  private record Node(String name, @Nullable Long id, int children, boolean int96, int precision) {}

  /**
   * A query that gives each file's name and {@code layout}, which is equal for files of one schema.
   *
   * @param id {@code field_id} if that is to count, else {@code NULL}
   */
  static String layouts(String files, String id) {
    return LAYOUTS.formatted(id, files);
  }

  static List<ParquetColumn> read(InputFile file, DuckDb duckDb) {
    Iterator<Node> nodes =
        duckDb
            .query(
                "SELECT name, num_children, type, precision, logical_type, field_id FROM parquet_schema(%s) WHERE column_id > 0"
                    .formatted(DuckDbSql.fileLiteral(file.local())),
                row ->
                    new Node(
                        row.getString(1),
                        row.getObject(6, Long.class),
                        row.getInt(2),
                        "INT96".equals(row.getString(3)),
                        Math.max(row.getInt(4), precisionIn(row.getString(5)))))
            .iterator();
    List<ParquetColumn> columns = new ArrayList<>();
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

  private static ParquetColumn next(Iterator<Node> nodes) {
    Node node = nodes.next();
    int leaves = node.children() == 0 ? 1 : 0;
    boolean int96 = node.int96();
    int precision = node.precision();
    List<ParquetColumn> children = new ArrayList<>();
    for (int i = 0; i < node.children(); i++) {
      ParquetColumn child = next(nodes);
      children.add(child);
      leaves += child.leaves;
      int96 |= child.hasInt96;
      precision = Math.max(precision, child.widestDecimal);
    }
    return new ParquetColumn(node.name(), node.id(), leaves, int96, precision, children);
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
      ParquetColumn child = children.get(i);
      spelled.add(Column.of(child.name, child.spelled(members.get(i).type())));
    }
    return type.kind() == TypeKind.MAP
        ? DataType.map(spelled.get(0).type(), spelled.get(1).type())
        : DataType.struct(spelled);
  }
}
