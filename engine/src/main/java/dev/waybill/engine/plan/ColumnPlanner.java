package dev.waybill.engine.plan;

import dev.waybill.api.ChangedFiles;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.type.Column;
import dev.waybill.engine.repeat.TargetRows;
import dev.waybill.engine.request.LoadRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fits the columns that a source gives to a table, and decides how the table changes for them. */
record ColumnPlanner(
    LoadRequest request,
    @Nullable TargetRows kept,
    @Nullable Evolution evolution,
    int maxNameBytes) {
  /**
   * @param selected the source's columns, then the added ones, then the lacking ones
   * @param matched each of them under its name in the target
   * @param lacking the table's columns that no row has, and that are staged all the same
   */
  record Fitted(
      List<Column> selected,
      List<Column> matched,
      List<ExistingColumn> lacking,
      List<ColumnChange> changes) {}

  /**
   * Fits the source's columns to the table's.
   *
   * @param named the source's columns under the names of the table's that they are to fill
   * @param follows see {@link Evolution#changes}
   * @return null if the source must plan again
   */
  @Nullable Fitted fit(
      List<Column> selected,
      List<Column> named,
      @Nullable Stamps stamps,
      @Nullable AbsentPlanner absence,
      boolean follows,
      List<String> notices) {
    List<Column> added = new ArrayList<>(stamps == null ? List.of() : stamps.columns());
    List<ColumnChange> changes = new ArrayList<>();
    ExistingTable table = kept == null ? null : kept.table();
    if (table != null && evolution != null && follows) {
      changes.addAll(
          Evolution.dropped(
              table,
              ColumnMatcher.lacking(
                  concat(named, added), table, ExistingColumn.Filling.REQUIRED, maxNameBytes)));
      table = Evolution.allowingNull(table, changes);
    }
    List<ExistingColumn> lacking =
        absence == null ? List.of() : absence.lacking(concat(named, added), table);
    lacking.forEach(column -> added.add(AbsentValues.columnFor(column)));
    Set<String> addable = addable(stamps);
    List<Column> matched =
        ColumnMatcher.match(
            concat(named, added),
            table,
            name -> evolution != null || addable.contains(name),
            request.mode(),
            maxNameBytes,
            notices);
    if (kept != null && evolution != null) {
      List<ColumnChange> more = evolution.changes(kept.table(), matched, follows, kept::allFit);
      if (more == null) {
        return null;
      }
      changes.addAll(more);
    } else if (kept != null) {
      matched.stream()
          .filter(column -> kept.find(column.name()) == null)
          .forEach(
              column ->
                  changes.add(
                      new ColumnChange(ColumnChange.Kind.ADD, column.name(), column.type())));
    }
    changes.forEach(change -> notices.add(Evolution.describe(change)));
    return new Fitted(concat(selected, added), matched, lacking, changes);
  }

  /** The columns that an option asks for, which a table gains without {@code --evolve}. */
  private Set<String> addable(@Nullable Stamps stamps) {
    Set<String> names = new HashSet<>();
    if (stamps != null) {
      stamps.columns().forEach(column -> names.add(column.name()));
    }
    if (request.repeat().changedFiles() == ChangedFiles.REPLACE) {
      names.add(NewFiles.FILENAME);
    }
    return names;
  }

  private static List<Column> concat(List<Column> first, List<Column> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
