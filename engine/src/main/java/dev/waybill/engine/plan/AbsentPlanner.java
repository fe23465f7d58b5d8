package dev.waybill.engine.plan;

import dev.waybill.api.Absent;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.engine.request.Connectors;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.BatchShape;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.SelectList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code --absent} for a merge.
 *
 * @param existing null for a new table, whose rows can only keep the values of earlier rows
 */
record AbsentPlanner(
    Absent rule,
    LoadRequest request,
    @Nullable ExistingTable existing,
    int maxNameBytes,
    LoadContext context) {
  boolean needsMarks() {
    return rule == Absent.KEEP;
  }

  /**
   * The table's columns that no row has, and that a merge stages all the same: to clear them, or so
   * that only a new row is refused for lack of them.
   */
  List<ExistingColumn> lacking(List<Column> columns, @Nullable ExistingTable existing) {
    if (existing == null
        || (rule == Absent.NULL
            && (request.select() != null || !Connectors.clearsMissingColumns(request)))) {
      return List.of();
    }
    List<String> primaryKey = existing.primaryKey();
    return ColumnMatcher.lacking(
            columns,
            existing,
            rule == Absent.NULL ? ExistingColumn.Filling.OPTIONAL : ExistingColumn.Filling.REQUIRED,
            maxNameBytes)
        .stream()
        .filter(
            column ->
                !primaryKey.contains(column.name())
                    && request.repeat().key().stream().noneMatch(column.name()::equalsIgnoreCase)
                    && !column.name().equalsIgnoreCase(request.repeat().cursor()))
        .toList();
  }

  /** Refuses a column whose values would be taken for the marks. */
  private void requireFreeName(BatchShape scanned, BatchShape selected) {
    Stream<String> stored =
        existing == null ? Stream.of() : existing.columns().stream().map(ExistingColumn::name);
    Stream<String> read =
        Stream.concat(scanned.columns().stream(), selected.columns().stream()).map(Column::name);
    if (Stream.concat(stored, read).anyMatch(Write.Merge.ABSENT::equalsIgnoreCase)) {
      throw new LoadException(
          ErrorCode.COLUMN_MISMATCH,
          "a merge needs the column name %s to note what each row lacks; rename that column, or take the rows as whole with --absent null"
              .formatted(Texts.quote(Write.Merge.ABSENT)));
    }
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
    requireFreeName(scanned, selected);
    SelectList list =
        request.select() == null || !selected.marksAbsent()
            ? null
            : new SelectList(request.select(), DuckDb.of(context));
    return AbsentValues.keeping(
        selected,
        scanned.columns(),
        name ->
            list == null || Stamps.isStamp(name)
                ? List.of(name)
                : list.sourcesOf(name, scanned.columns()),
        key,
        lacking);
  }
}
