package dev.waybill.engine;

import dev.waybill.api.Ability;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.TableReport;
import dev.waybill.api.connector.Abilities;
import dev.waybill.api.source.Source;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.source.View;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.engine.history.EarlierLoads;
import dev.waybill.engine.history.StoredWaybill;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.engine.request.NameTokens;
import dev.waybill.engine.request.TableNames;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The views that a load copies as views: when a whole database goes, unchanged and under its own
 * names, to a target that can hold them. Otherwise a view's rows are copied like a table's.
 */
final class ViewCopies {

  private final Source source;
  private final EarlierLoads earlier;

  private final Mode mode;
  private final List<View> views;

  ViewCopies(LoadRequest request, Source source, Abilities target, EarlierLoads earlier) {
    this.source = source;
    this.earlier = earlier;

    mode = request.mode();
    boolean unchanged =
        !request.has(LoadRequest.Flag.MIGRATE)
            && request.table() == null
            && request.select() == null
            && request.where() == null;
    views = unchanged && target.has(Ability.VIEWS) ? source.views() : List.of();
  }

  /** The tables whose rows are loaded. */
  List<SourceTable> otherTables() {
    Set<SourceName> names = views.stream().map(View::name).collect(Collectors.toSet());
    return source.tables().stream().filter(table -> !names.contains(table.name())).toList();
  }

  boolean areAlreadyLoaded() {
    return views.stream().allMatch(view -> earlier.coverView(name(view)));
  }

  void addTo(Transaction transaction) {
    for (View view : views) {
      // An earlier run with the same --load-id may have made the view already.
      Mode itsMode = earlier.coverView(name(view)) ? Mode.REPLACE : mode;
      transaction.addView(name(view), view, itsMode);
    }
  }

  List<TableReport> reports() {
    return views.stream()
        .map(
            view ->
                TableReport.withoutRows(
                    name(view),
                    view.name().description(),
                    true,
                    view.columns().stream()
                        .map(column -> ColumnMapping.unchanged(column.name(), column.type()))
                        .toList(),
                    List.of("CREATE VIEW %s AS %s".formatted(name(view), view.query())),
                    List.of(StoredWaybill.VIEW_DECISION),
                    List.of()))
        .toList();
  }

  private static TableName name(View view) {
    return new TableNames(null, new NameTokens(List.of(), ZoneOffset.UTC)).wanted(view.name());
  }
}
