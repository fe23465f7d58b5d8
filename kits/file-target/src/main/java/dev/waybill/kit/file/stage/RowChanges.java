package dev.waybill.kit.file.stage;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.type.Column;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.kit.file.table.ParquetSql;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Deletes or replaces stored rows, by their positions or by rewriting their files. */
final class RowChanges {
  private static final String DELETED = "temp.main.waybill_deleted";

  private final TableUpdate update;
  private final StoredRows stored;
  private final DuckDb connection;

  RowChanges(TableUpdate update, StoredRows stored, DuckDb connection) {
    this.update = update;
    this.stored = stored;
    this.connection = connection;
  }

  /**
   * Gives rows new values.
   *
   * @param from a FROM clause in which {@code stored} has each of those {@link LocatedRows} once
   * @param value SQL over that clause, for each column of the table
   */
  void replace(String from, Function<Column, String> value) {
    connection.execute(
        "CREATE TEMP TABLE %s AS SELECT stored.%s AS file, stored.%s AS pos FROM %s ORDER BY 1"
            .formatted(DELETED, LocatedRows.FILE, LocatedRows.POSITION, from));
    String changed = select(value) + " FROM " + from;
    if (stored.deletesByPosition()) {
      write(changed);
      stored.deletePositions(DELETED, connection);
      return;
    }
    List<Integer> touched =
        connection.query(
            "SELECT DISTINCT file FROM %s ORDER BY 1".formatted(DELETED), row -> row.getInt(1));
    try (Closer closer = new Closer()) {
      write("(%s) UNION ALL (%s)".formatted(changed, otherRows(touched, closer)));
    }
    stored.removeFiles(touched);
  }

  /** The rows of these files that are not deleted. */
  private String otherRows(List<Integer> touched, Closer closer) {
    ParquetTable table = stored.table();
    ParquetTable files =
        new ParquetTable(
            table.fields(),
            touched.stream().map(table.files()::get).toList(),
            table.valueDeletes(),
            null,
            List.of());
    // Among the touched files alone, each has the index of its rank.
    return "%s FROM (%s) AS stored ANTI JOIN (SELECT dense_rank() OVER (ORDER BY file) - 1 AS file, pos FROM %s) AS deleted ON stored.%s = deleted.file AND stored.%s = deleted.pos"
        .formatted(
            select(column -> "stored." + identifier(column.name())),
            LocatedRows.open(files, stored.store(), connection, closer),
            DELETED,
            LocatedRows.FILE,
            LocatedRows.POSITION);
  }

  /** Selects the table's columns, and then those that a row carries with it. */
  private String select(Function<Column, String> value) {
    List<Column> columns = update.layout().columns();
    Set<String> names = columns.stream().map(Column::name).collect(toSet());
    return stored.table().fields().stream()
        .filter(field -> !names.contains(field.name()))
        .map(field -> ", stored." + identifier(field.name()))
        .collect(joining("", "SELECT " + ParquetSql.select(columns, value), ""));
  }

  private void write(String query) {
    update.addFiles(stored.rewrite(query, update.placement().newPath(), connection));
  }
}
