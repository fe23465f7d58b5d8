package dev.waybill.duckdb;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.legacy.OldStage;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.source.View;
import dev.waybill.api.target.ParentsFirst;
import dev.waybill.api.target.TablePlan;
import dev.waybill.files.disk.DuckDbLog;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A load into a DuckDB file: one transaction of DuckDB's own, which a crash rolls back. */
final class DuckDbTransaction implements OldTransaction {
  private final DuckDb connection;
  private final String catalog;
  private final Path file;
  private final Runnable onCommit;

  /**
   * @param onCommit run when the rows may have been published
   */
  DuckDbTransaction(DuckDb instance, String catalog, Path file, Runnable onCommit) {
    this.catalog = catalog;
    this.file = file;
    this.onCommit = onCommit;
    connection = instance.duplicate();
    // With no checkpoint inside COMMIT, a failed COMMIT has published nothing.
    connection.executeUncancelled("SET checkpoint_threshold = '1000TB'; BEGIN");
  }

  @Override
  public List<TableName> prepare(List<TableName> tables) {
    if (tables.size() < 2) {
      return tables;
    }
    Map<TableName, TableName> byKey = new HashMap<>();
    tables.forEach(table -> byKey.put(DuckDbCatalog.key(table), table));
    // A foreign key stays within its schema.
    List<Map.Entry<TableName, TableName>> keys =
        connection.query(
            "SELECT schema_name, table_name, referenced_table FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY' AND database_name = "
                + DuckDbSql.literal(catalog),
            row ->
                Map.entry(
                    DuckDbCatalog.key(new TableName(row.getString(1), row.getString(2))),
                    DuckDbCatalog.key(new TableName(row.getString(1), row.getString(3)))));
    return ParentsFirst.order(
        tables,
        child ->
            keys.stream()
                .filter(key -> child.equals(byKey.get(key.getKey())))
                .flatMap(key -> Stream.ofNullable(byKey.get(key.getValue())))
                .toList());
  }

  @Override
  public OldStage stage(TablePlan plan) {
    return new DuckDbStage(connection, catalog, plan);
  }

  DuckDb connection() {
    return connection;
  }

  void addView(TableName name, View view) {
    DuckDbTables.view(catalog, name, view).forEach(connection::execute);
  }

  @Override
  public void commit() {
    DuckDbLog.protect(file);
    try {
      connection.executeUncancelled("COMMIT");
    } catch (LoadException e) {
      if (String.valueOf(e.getCause()).contains("Failed to commit")) {
        throw new LoadException(
            e.code() == ErrorCode.SOURCE_FAILED ? ErrorCode.TARGET_FAILED : e.code(),
            "%s: %s".formatted(file, e.getMessage()),
            e);
      }
      onCommit.run();
      throw new LoadException(
          ErrorCode.COMMIT_UNKNOWN,
          "%s failed during the commit (%s); see whether the rows are there before loading again"
              .formatted(file, e.getMessage()),
          e);
    }
    onCommit.run();
  }

  /** Closing the connection rolls back what is open on it. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (LoadException e) {
      // Nothing uncommitted outlives the instance.
    }
  }
}
