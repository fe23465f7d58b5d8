package dev.waybill.engine.plan;

import dev.waybill.api.Absent;
import dev.waybill.api.LoadContext;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.SelectList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code --absent} for a merge into a table that exists. */
record AbsentPlanner(
    Absent rule,
    LoadRequest request,
    ExistingTable existing,
    int maxNameBytes,
    LoadContext context) {
  boolean needsMarks() {
    return rule == Absent.KEEP;
  }

  /**
   * The table's columns that no row has, and that a merge stages all the same: to clear them, or so
   * that only a new row is refused for lack of them.
   */
  List<ExistingColumn> lacking(List<Column> columns) {
    if (rule == Absent.NULL && request.select() != null) {
      return List.of();
    }
    return ColumnMatcher.lacking(
            columns,
            existing,
            rule == Absent.NULL ? ExistingColumn.Filling.OPTIONAL : ExistingColumn.Filling.REQUIRED,
            maxNameBytes)
        .stream()
        .filter(
            column ->
                !existing.primaryKey().contains(column.name())
                    && request.repeat().key().stream().noneMatch(column.name()::equalsIgnoreCase)
                    && !column.name().equalsIgnoreCase(request.repeat().cursor()))
        .toList();
  }

  /** Null if the rows need no such layer. */
  @Nullable AbsentValues plan(
      BatchShape scanned,
      BatchShape selected,
      List<Column> key,
      List<ExistingColumn> lacking,
      List<String> notices) {
    if (!selected.marksAbsent() && lacking.isEmpty()) {
      return null;
    }
    if (rule == Absent.NULL) {
      notices.add(
          "the source has no column %s, which is cleared in the rows that are merged; to keep it, give --absent keep"
              .formatted(ColumnMatcher.list(lacking.stream().map(ExistingColumn::name).toList())));
      return AbsentValues.clearing(selected, lacking);
    }
    SelectList list =
        request.select() == null || !selected.marksAbsent()
            ? null
            : new SelectList(request.select(), DuckDb.of(context));
    return AbsentValues.keeping(
        selected,
        scanned.columns(),
        name -> list == null ? List.of(name) : list.sourcesOf(name, scanned.columns()),
        key,
        lacking);
  }
}
