package dev.waybill.engine.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.AddedColumns;
import dev.waybill.api.Deletes;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.source.LoggedChanges;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.engine.log.DoubtfulKeys;
import dev.waybill.engine.repeat.StoredCondition;
import dev.waybill.engine.repeat.TargetRows;
import dev.waybill.engine.request.LoadRequest;
import dev.waybill.sql.DuckDbSql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decides among which stored rows a merge deletes, and reads their keys. */
final class DeletePlanner {
  private final LoadRequest request;
  private final TargetRows stored;
  private final SourceTable whole;
  private final Increment increment;

  /** The stored keys that earlier attempts have read, by their columns and their condition. */
  private final Map<List<Object>, String> read = new HashMap<>();

  DeletePlanner(LoadRequest request, TargetRows stored, SourceTable whole, Increment increment) {
    this.request = request;
    this.stored = stored;
    this.whole = whole;
    this.increment = increment;
  }

  /** The rows of a changed file that its new version lacks go too. */
  Deletes kind() {
    return increment.replacedFiles().isEmpty() ? request.deletes() : Deletes.HARD;
  }

  /**
   * Null if the merge deletes nothing.
   *
   * @param selected the columns of {@code plan}, as the source has them
   * @param given those of them that are the source's own
   */
  @Nullable KeyComparison plan(
      TablePlan plan,
      List<Column> key,
      boolean isUnique,
      List<Column> selected,
      List<Column> given,
      Function<SourceTable, ScanPlanner.Planned> planner) {
    if (kind() == Deletes.KEEP) {
      return null;
    }
    TargetRows.Choice choice = choice(given);
    if (request.has(LoadRequest.Flag.DRY_RUN)) {
      return null;
    }
    List<Integer> indexes = key.stream().map(selected::indexOf).toList();
    List<Column> delivered = indexes.stream().map(plan.deliveredColumns()::get).toList();
    LoggedChanges.Rows logged = increment.logged();
    String keys =
        logged != null && request.where() == null
            ? null
            : read.computeIfAbsent(
                List.of(delivered, choice),
                unused ->
                    stored.read(
                        delivered.stream().map(Column::name).toList(),
                        delivered,
                        choice,
                        (rows, duckDb) ->
                            TargetRows.keep(
                                "SELECT %s FROM %s".formatted(exact(delivered), rows), duckDb)));
    SourceTable all =
        request.has(LoadRequest.Flag.NEW_FILES) ? requireNonNull(increment.rows()) : whole;
    List<String> names = key.stream().map(Column::name).toList();
    return new KeyComparison(
        indexes,
        keys,
        logged == null ? null : new DoubtfulKeys(logged, stored.context().allocator()),
        () -> planner.apply(keysOf(all, names, isUnique)),
        () -> planner.apply(unfiltered(all)),
        increment.narrows(),
        isUnique ? increment.total() : OptionalLong.empty(),
        !isUnique && increment.total().isPresent(),
        increment.syncs() && key.stream().anyMatch(column -> !column.type().kind().isInteger()),
        () ->
            increment.readWhole(
                "the table's keys are not those of the rows that were read before"));
  }

  private SourceTable keysOf(SourceTable all, List<String> key, boolean isUnique) {
    SourceTable listed = increment.keys();
    if (listed != null
        && isUnique
        && listed.plan(ReadRequest.DEFAULT).columns().stream()
            .map(Column::name)
            .toList()
            .equals(key)) {
      return listed;
    }
    return request.select() == null ? all.withColumns(key) : all;
  }

  private static SourceTable unfiltered(SourceTable table) {
    return new SourceTable() {
      @Override
      public SourceName name() {
        return table.name();
      }

      @Override
      public Scan plan(ReadRequest read) {
        return table.plan(read.withWhere(null));
      }
    };
  }

  /** A select list in which text has lost its column's collation. */
  private static String exact(List<Column> key) {
    return key.stream()
        .map(
            column ->
                (column.type().kind() == TypeKind.VARCHAR ? "decode(encode(%1$s)) AS %1$s" : "%s")
                    .formatted(DuckDbSql.identifier(column.name())))
        .collect(joining(", "));
  }

  private TargetRows.Choice choice(List<Column> given) {
    // A hard delete also removes the rows that earlier loads have only marked.
    List<String> ends =
        Stamps.endsOf(stored.table(), given).stream()
            .filter(
                column ->
                    column.equals(
                        request.mode() == Mode.SCD2
                            ? AddedColumns.VALID_TO
                            : kind() == Deletes.SOFT ? AddedColumns.DELETED_AT : ""))
            .toList();
    List<String> files = increment.replacedFiles();
    if (!files.isEmpty()) {
      String names = files.stream().map(DuckDbSql::literal).collect(joining(", "));
      return new TargetRows.Choice(
          "%s IN (%s)".formatted(NewFiles.FILENAME, names), false, ends, null);
    }
    return condition(request, stored.table(), stored.context()).choice(ends);
  }

  /** Refuses a {@code --where} that cannot tell which of a table's rows may be deleted. */
  static StoredCondition condition(LoadRequest request, ExistingTable table, LoadContext context) {
    StoredCondition condition = new StoredCondition(request, table, context);
    String obstacle = condition.obstacle();
    if (obstacle != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "rows of table %s are deleted only within --where, but %s; to delete all that the source lacks, put the condition into --query, or give --deletes keep"
              .formatted(table.name(), obstacle));
    }
    return condition;
  }

  /** The same for a table that is yet to be made, so that no later night is the first to fail. */
  static void requirePossible(
      LoadRequest request, TableName name, List<Column> columns, LoadContext context) {
    if (request.mode().isKeyed() && request.deletes() != Deletes.KEEP) {
      List<ExistingColumn> planned =
          columns.stream()
              .map(
                  column ->
                      new ExistingColumn(
                          column.name(),
                          column.type().spelling(),
                          column.type(),
                          ExistingColumn.Filling.OPTIONAL))
              .toList();
      condition(request, new ExistingTable(name, planned, List.of()), context);
    }
  }
}
