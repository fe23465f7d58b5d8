package dev.waybill.delta;

import dev.waybill.api.LoadContext;
import dev.waybill.api.Location;
import dev.waybill.api.TableName;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.TableSelection;
import dev.waybill.files.table.ListedQuery;
import dev.waybill.files.table.SnapshotChoice;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.QueryNames;
import io.delta.kernel.Snapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One Delta table, held at one version, or a query of it. */
record DeltaSource(SourceTable table) implements Source {
  static Source open(
      Location location,
      TableSelection selection,
      @Nullable String at,
      FileOptions options,
      LoadContext context) {

    DeltaLocation folder = new DeltaLocation(location, context);
    DuckDb duckDb = DuckDb.of(context);
    DeltaLog log = new DeltaLog(folder, new LogEngine(folder, duckDb));
    Snapshot snapshot = log.snapshot(at == null ? null : SnapshotChoice.parse(at, duckDb));
    selection.choose(List.of(new TableName(null, folder.name())), null, location);
    DeltaTable table = log.reading(() -> new DeltaTable(log, snapshot, duckDb, null));
    String sql = selection.query();
    return new DeltaSource(
        sql == null
            ? table
            : new ListedQuery(
                sql,
                List.of(table.listedFor(QueryNames.in(sql, duckDb))),
                "main",
                options,
                context));
  }

  @Override
  public List<SourceTable> tables() {
    return List.of(table);
  }

  @Override
  public void close() {}
}
