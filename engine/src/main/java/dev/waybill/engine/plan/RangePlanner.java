package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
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
import dev.waybill.engine.repeat.TargetRows;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.DuckDb;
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
    String from = range().from();
    String least =
        from == null || !CursorWindow.ordersAlikeEverywhere(cursor.type())
            ? null
            : RangeWindow.normalise(from, cursor.type(), DuckDb.of(context));
    return new TargetRows(target, existing, context)
        .read(
            names.targetNames(identity),
            identity,
            TargetRows.Choice.from(
                least == null
                    ? null
                    : new LowerBound(names.targetName(cursor), cursor.type(), least)),
            (rows, duckDb) -> {
              window.remember("FROM " + rows, duckDb);
              return window;
            });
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
