package dev.waybill.kit.file.stage;

import static dev.waybill.sql.DuckDbSql.identifier;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.type.Column;
import dev.waybill.files.table.FileSql;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.kit.file.table.ParquetSql;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Reads some of a table's stored rows, and deletes them by position or by rewriting their files.
 */
final class RowChanges {
  private static final String DELETED = "temp.main.waybill_deleted";

  private final TableUpdate update;
  private final StoredRows stored;
  private final DuckDb connection;
  private final List<String> deleted = new ArrayList<>();
  private final List<String> written = new ArrayList<>();
  private final List<Integer> wholeFiles = new ArrayList<>();

  /**
   * @param wanted files that cannot meet all of these are left alone
   */
  RowChanges(TableUpdate update, List<ColumnPredicate> wanted, DuckDb connection) {
    this.update = update;
    this.connection = connection;
    stored = update.storedRows(update.rewritesRows() ? List.of() : wanted, connection);
  }

  /**
   * How many of the indexes that rows have as their {@link LocatedRows#FILE} are those of files.
   */
  int files() {
    return stored.table().files().size();
  }

  long rowsInFiles() {
    return stored.table().files().stream()
        .mapToLong(file -> requireNonNullElse(file.rows(), 0L))
        .sum();
  }

  /** A query of the rows, as {@link LocatedRows} in the types that the table will have. */
  String open(Closer closer) {
    return open(stored.table(), closer);
  }

  private String open(ParquetTable files, Closer closer) {
    String rows = LocatedRows.open(files, stored.store(), connection, closer);
    return update.rewritesRows()
        ? "SELECT * REPLACE (%s) FROM (%s)"
            .formatted(
                ParquetSql.select(update.layout().columns(), column -> identifier(column.name())),
                rows)
        : rows;
  }

  /**
   * Notes rows to delete.
   *
   * @param from a FROM clause in which {@code stored} has each of them once
   */
  void delete(String from) {
    deleted.add(
        "SELECT stored.%s AS file, stored.%s AS pos FROM %s"
            .formatted(LocatedRows.FILE, LocatedRows.POSITION, from));
  }

  /**
   * Notes rows that get new values.
   *
   * @param value SQL over the clause, for each column of the table
   */
  void replace(String from, Function<Column, String> value) {
    delete(from);
    written.add(select(value) + " FROM " + from);
  }

  /** Notes files of which every row is deleted. */
  void deleteFiles(List<Integer> indexes) {
    wholeFiles.addAll(indexes);
  }

  /** Makes the changes that were noted. */
  void apply() {
    connection.execute(
        "CREATE OR REPLACE TEMP TABLE %s (file BIGINT, pos BIGINT)".formatted(DELETED));
    long rows =
        deleted.isEmpty()
            ? 0
            : connection.execute(
                "INSERT INTO %s FROM (%s) ORDER BY 1".formatted(DELETED, FileSql.union(deleted)));
    try (Closer closer = new Closer()) {
      if (update.rewritesRows()) {
        written.add(otherRows(stored.table(), "FROM " + DELETED, wholeFiles, closer));
        write();
        update.removeAllFiles();
        return;
      }
      List<Integer> removed = new ArrayList<>(wholeFiles);
      if (rows > 0 && !stored.deletesByPosition()) {
        removed.addAll(rewriteTouchedFiles(closer));
      }
      write();
      if (rows > 0 && stored.deletesByPosition()) {
        stored.deletePositions(DELETED, connection);
      }
      stored.removeFiles(removed);
    }
  }

  /** Notes the other rows of the files that lose any, and returns those files. */
  private List<Integer> rewriteTouchedFiles(Closer closer) {
    List<Integer> touched =
        connection.query(
            "SELECT DISTINCT file FROM %s ORDER BY 1".formatted(DELETED), row -> row.getInt(1));
    ParquetTable table = stored.table();
    ParquetTable files =
        new ParquetTable(
            table.fields(),
            touched.stream().map(table.files()::get).toList(),
            table.valueDeletes(),
            null,
            List.of());
    // Among the touched files alone, each has the index of its rank.
    String ranked = "SELECT dense_rank() OVER (ORDER BY file) - 1 AS file, pos FROM " + DELETED;
    written.add(otherRows(files, ranked, List.of(), closer));
    return touched;
  }

  private String otherRows(
      ParquetTable files, String positions, List<Integer> leftOut, Closer closer) {
    return "%s FROM (%s) AS stored ANTI JOIN (%s) AS deleted ON stored.%s = deleted.file AND stored.%s = deleted.pos WHERE NOT list_contains(CAST(%s AS BIGINT[]), stored.%4$s)"
        .formatted(
            select(column -> "stored." + identifier(column.name())),
            open(files, closer),
            positions,
            LocatedRows.FILE,
            LocatedRows.POSITION,
            leftOut);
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

  private void write() {
    if (!written.isEmpty()) {
      List<StagedFile> files =
          stored.rewrite(FileSql.union(written), update.placement().newPath(), connection);
      update.addFiles(StagedFiles.placeWithRows(files, update));
    }
  }
}
