package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.LoadContext;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.CursorRange;
import dev.waybill.api.source.FileSet;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Target;
import dev.waybill.api.type.Column;
import dev.waybill.engine.repeat.CursorWindow;
import dev.waybill.engine.repeat.RangeWindow;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.scan.ScanQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans an append in a {@link CursorRange}: what it reads of the source, and of the target. */
record RangePlanner(
    LoadRequest request, LoadContext context, Target target, @Nullable ExistingTable existing) {

  /** The source, told the range's lower limit if that spares it rows. */
  SourceTable narrow(SourceTable source) {
    // Files take no bound. Behind a select list or --type, the column may not be the source's own.
    return source instanceof FileSet
            || request.select() != null
            || !request.declaredTypes().isEmpty()
        ? source
        : bounded(source, requireNonNull(request.repeat().cursor()));
  }

  RangeWindow window(Column cursor, List<Column> identity, boolean keyed, KeyColumns names) {
    RangeWindow window = new RangeWindow(range(), cursor, identity, keyed, DuckDb.of(context));
    if (existing == null) {
      return window;
    }
    try (Closer closer = new Closer()) {
      SourceTable table = closer.add(target.openTable(existing.name(), List.of())).tables().get(0);
      Scan scan = bounded(table, names.targetName(cursor)).plan(ReadRequest.DEFAULT);
      DuckDb duckDb = closer.add(DuckDb.of(context).duplicate());
      String columns =
          identity.stream()
              .map(column -> readAs(column, names.targetName(column), scan))
              .collect(joining(", "));
      String rows = DuckDbSql.enclose(ScanQuery.openStrictly(scan, duckDb, closer));
      window.remember("SELECT %s FROM %s".formatted(columns, rows), duckDb);
    }
    return window;
  }

  /** A stored column with the source's name and type; NULL if the table is yet to gain it. */
  private static String readAs(Column column, String storedName, Scan stored) {
    return "CAST(%s AS %s) AS %s"
        .formatted(
            find(storedName, stored) == null ? "NULL" : DuckDbSql.identifier(storedName),
            DuckDbSql.type(column.type()),
            DuckDbSql.identifier(column.name()));
  }

  /** A bound has its column's type, which only a scan of the table tells. */
  private SourceTable bounded(SourceTable table, String cursor) {
    String from = range().from();
    Column column = from == null ? null : find(cursor, table.plan(ReadRequest.DEFAULT));
    if (from == null || column == null || !CursorWindow.ordersAlikeEverywhere(column.type())) {
      return table;
    }
    String value = RangeWindow.normalise(from, column.type(), DuckDb.of(context));
    SourceTable bounded =
        value == null ? table : table.from(new LowerBound(column.name(), column.type(), value));
    // A table that is known to be empty cannot be planned.
    return bounded.isKnownEmpty() ? table : bounded;
  }

  private static @Nullable Column find(String name, Scan scan) {
    return scan.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(null);
  }

  private CursorRange range() {
    return requireNonNull(request.repeat().range());
  }
}
