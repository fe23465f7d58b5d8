package dev.waybill.folder.target;

import static dev.waybill.sql.DuckDbSql.identifier;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.api.type.Fidelity;
import dev.waybill.files.write.ParquetTypes;
import dev.waybill.folder.table.StoredTable;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.DuckDbChecks;
import dev.waybill.sql.scan.ScanQuery;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * {@code --evolve} in a folder. The old files stay as they are, and the new ones get more or wider
 * columns. A reader matches the files' columns by name, and takes the widest type.
 */
final class FolderEvolution {
  private FolderEvolution() {}

  /**
   * The table with the request's changes.
   *
   * @param oldRows opened only if a wider type may not hold every old value
   */
  static StoredTable apply(
      StoredTable table, TableRequest request, Supplier<Source> oldRows, LoadContext context) {
    List<Column> columns = new ArrayList<>(table.columns());
    for (ColumnChange change : request.changes()) {
      DataType type = ParquetTypes.storable(change.type());
      Column old = StoredTable.find(columns, change.column());
      if (old == null) {
        columns.add(Column.of(change.column(), type));
        continue;
      }
      if (Fidelity.of(old.type(), type) == Fidelity.LOSSY && !allFit(old, type, oldRows, context)) {
        throw new LoadException(
            ErrorCode.VALUE_REFUSED,
            "column %s of table %s cannot be widened to %s, which does not hold all its values; convert the new values with --select"
                .formatted(Texts.quote(old.name()), request.name(), type));
      }
      columns.set(columns.indexOf(old), old.withType(type));
    }
    return new StoredTable(
        columns, table.comment(), table.partitionBy(), table.partitionsInFiles());
  }

  private static boolean allFit(
      Column column, DataType wider, Supplier<Source> oldRows, LoadContext context) {
    try (Closer closer = new Closer()) {
      Scan scan = closer.add(oldRows.get()).tables().get(0).plan(ReadRequest.DEFAULT);
      DuckDb connection = closer.add(DuckDb.of(context).duplicate());
      return DuckDbChecks.holds(
          connection,
          DuckDbSql.enclose(ScanQuery.openStrictly(scan, connection, closer)),
          "TRY_CAST(TRY_CAST(%1$s AS %2$s) AS %3$s) IS NOT DISTINCT FROM %1$s"
              .formatted(
                  identifier(column.name()), DuckDbSql.type(wider), DuckDbSql.type(column.type())));
    }
  }
}
