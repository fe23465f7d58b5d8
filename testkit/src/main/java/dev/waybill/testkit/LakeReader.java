package dev.waybill.testkit;

import static dev.waybill.sql.DuckDbSql.identifier;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Reads the tables of a DuckLake by plain SQL, as the extension does: a data file once for each
 * delete file that it has. It finds columns by name, and knows no mappings.
 */
public record LakeReader(String catalogUrl, Path data) {
  public static final String NO_ROWS = "SELECT NULL AS id, NULL AS v WHERE false";

  private static final String DUCKDB = "jdbc:duckdb:";

  /** A query of a table's present rows, with their ids as {@code rowid}. */
  public String rows(String table) {
    return rowsAt(table, Long.MAX_VALUE - 1);
  }

  public String rowsAt(String table, long snapshot) {
    String visible =
        "%%1$s.begin_snapshot <= %1$s AND coalesce(%%1$s.end_snapshot > %1$s, true)"
            .formatted(snapshot);
    String ofTable =
        " FROM ducklake_schema s JOIN ducklake_table t ON t.schema_id = s.schema_id JOIN %%s x ON x.table_id = t.table_id %%s WHERE %s IN (t.table_name, s.schema_name || '.' || t.table_name) AND %s"
            .formatted(literal(table).replace("%", "%%"), visible.formatted("t"));
    List<String[]> found =
        split(
            "SELECT 'file|' || t.table_id || '|' || x.data_file_id || '|' || coalesce(x.row_id_start, -1) || '|' || s.path || t.path || x.path || '|' || coalesce(s.path || t.path || d.path, '')"
                + ofTable.formatted(
                    "ducklake_data_file",
                    "LEFT JOIN ducklake_delete_file d ON d.data_file_id = x.data_file_id AND "
                        + visible.formatted("d"))
                + " AND "
                + visible.formatted("x")
                + " UNION ALL SELECT 'inlined|' || t.table_id || '|' || x.table_name"
                + ofTable.formatted("ducklake_inlined_data_tables", "")
                + " UNION ALL SELECT 'deletes|' || "
                + (catalogUrl.startsWith("jdbc:sqlite:")
                    ? "name FROM sqlite_master WHERE name"
                    : "table_name FROM information_schema.tables WHERE table_name")
                + " LIKE 'ducklake_inlined_delete%'");
    List<String> parts = new ArrayList<>();
    Map<String, List<String[]>> inlinedDeletes = new HashMap<>();
    for (String[] row : found) {
      if (row[0].equals("file")) {
        String deletes = "ducklake_inlined_delete_" + row[1];
        boolean exists = found.stream().anyMatch(other -> other[1].equals(deletes));
        List<String[]> positions =
            inlinedDeletes.computeIfAbsent(
                deletes,
                name ->
                    exists
                        ? split(
                            "SELECT file_id || '|' || row_id FROM %s WHERE begin_snapshot <= %s"
                                .formatted(name, snapshot))
                        : List.of());
        parts.add(
            file(
                row,
                positions.stream()
                    .filter(each -> each[0].equals(row[2]))
                    .map(each -> each[1])
                    .toList(),
                snapshot));
      } else if (row[0].equals("inlined")) {
        parts.addAll(inlined(row[1], row[2], visible.formatted("x")));
      }
    }
    return parts.isEmpty() ? NO_ROWS : String.join(" UNION ALL BY NAME ", parts);
  }

  /** The result of a query of one column of the catalog. */
  public List<@Nullable String> column(String query) {
    return catalogUrl.startsWith(DUCKDB)
        ? new DuckDbTestTarget(Path.of(catalogUrl.substring(DUCKDB.length()))).read(query)
        : select(query, row -> row.getString(1));
  }

  private <T extends @Nullable Object> List<T> select(String query, TestRows.RowReader<T> reader) {
    try (Connection connection = DriverManager.getConnection(catalogUrl);
        Statement statement = connection.createStatement()) {
      List<T> rows = new ArrayList<>();
      ResultSet result = statement.executeQuery(query);
      while (result.next()) {
        rows.add(reader.read(result));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private List<String[]> split(String query) {
    return column(query).stream().map(row -> requireNonNull(row).split("\\|", -1)).toList();
  }

  private String file(String[] row, List<String> inlinedDeletes, long snapshot) {
    String rows = versions(row[4]);
    return "SELECT *, coalesce(_ducklake_internal_row_id, %s + _pos) AS rowid FROM %s WHERE coalesce(_ducklake_internal_snapshot_id, 0) <= %s AND NOT list_contains(%s::BIGINT[], _pos)%s"
        .formatted(
            row[3],
            rows.formatted(", file_row_number AS _pos"),
            snapshot,
            inlinedDeletes,
            row[5].isEmpty()
                ? ""
                : " AND _pos NOT IN (SELECT pos FROM %s WHERE coalesce(_ducklake_internal_snapshot_id, 0) <= %s)"
                    .formatted(versions(row[5]).formatted(""), snapshot));
  }

  /** A file, with the two columns that only some have. */
  private String versions(String path) {
    return "(SELECT *%%s FROM read_parquet(%s, hive_partitioning = false) UNION ALL BY NAME SELECT 0::BIGINT AS _ducklake_internal_row_id, 0::BIGINT AS _ducklake_internal_snapshot_id WHERE false)"
        .formatted(literal(data.resolve(path).toString()).replace("%", "%%"));
  }

  private List<String> inlined(String tableId, String name, String visible) {
    String since =
        "(SELECT begin_snapshot FROM ducklake_schema_versions WHERE table_id = %s AND schema_version <= %s ORDER BY 1 DESC LIMIT 1)"
            .formatted(tableId, name.substring(name.lastIndexOf('_') + 1));
    List<String[]> columns =
        column(
                "SELECT column_id || '|' || coalesce(parent_column, 0) || '|' || column_type || '|' || column_name FROM ducklake_column WHERE table_id = %s AND begin_snapshot <= %2$s AND coalesce(end_snapshot > %2$s, true) ORDER BY column_order"
                    .formatted(tableId, since))
            .stream()
            .map(row -> requireNonNull(row).split("\\|", 4))
            .toList();
    List<String[]> top = columns.stream().filter(column -> column[1].equals("0")).toList();
    return select(
        "SELECT %s FROM %s x WHERE %s"
            .formatted(catalogUrl.startsWith(DUCKDB) ? "COLUMNS(*)::VARCHAR" : "*", name, visible),
        row -> {
          StringJoiner values =
              new StringJoiner(", ", "SELECT ", "").add(row.getString(1) + "::BIGINT AS rowid");
          for (int i = 0; i < top.size(); i++) {
            String text = row.getString(i + 4);
            String value =
                row.getObject(i + 4) instanceof byte[] bytes
                    ? (top.get(i)[2].equals("blob") ? "unhex('%s')" : "decode(unhex('%s'))")
                        .formatted(HexFormat.of().formatHex(bytes))
                    : text == null ? "NULL" : literal(text);
            values.add(
                "CAST(%s AS %s) AS %s"
                    .formatted(value, type(top.get(i), columns), identifier(top.get(i)[3])));
          }
          return values.toString();
        });
  }

  private static String type(String[] column, List<String[]> all) {
    List<String[]> members = all.stream().filter(each -> each[1].equals(column[0])).toList();
    return switch (column[2]) {
      case "list" -> type(members.get(0), all) + "[]";
      case "map" -> "MAP(%s, %s)".formatted(type(members.get(0), all), type(members.get(1), all));
      case "struct" ->
          members.stream()
              .map(member -> identifier(member[3]) + " " + type(member, all))
              .collect(joining(", ", "STRUCT(", ")"));
      case "int8" -> "TINYINT";
      case "float32" -> "FLOAT";
      case "float64" -> "DOUBLE";
      default -> column[2];
    };
  }
}
