package dev.waybill.iceberg.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.target.HistoryEntry;
import dev.waybill.api.target.TableState;
import dev.waybill.iceberg.catalog.Placeholder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * What one commit does to one table: described data files, wherever they were written, become its
 * next snapshot.
 *
 * @param summary what the snapshot says of the load
 * @param entry the load's history, if it has any
 */
record IcebergUpdate(
    IcebergDesign design,
    List<DataFile> files,
    Map<String, String> summary,
    @Nullable HistoryEntry entry) {
  TableName name() {
    return design.request().name();
  }

  /**
   * Writes the manifests of the snapshot, which the catalog is yet to be told of.
   *
   * @param planned the table as the files were written for it
   */
  BaseTransaction draft(BaseTable current, TableMetadata planned) {
    // This asks the catalog again, and the commit is held only to the state that it gets.
    BaseTransaction draft = (BaseTransaction) current.newTransaction();
    TableMetadata now = draft.startMetadata();
    if (!Objects.equals(now.uuid(), planned.uuid())) {
      throw conflict("another writer replaced it with a new one");
    }
    if (!now.schema().sameSchema(planned.schema())
        || now.lastColumnId() != planned.lastColumnId()) {
      throw conflict("another writer changed its columns");
    }
    if (entry != null
        && entry.required()
        && SnapshotHistory.snapshots(current)
            .anyMatch(snapshot -> SnapshotHistory.isOf(snapshot, entry.loadId()))) {
      throw entry.conflict();
    }
    if (design.placeholder() != null) {
      // The files have the field ids and the spec that come of just this state.
      if (!Placeholder.is(current) || !now.specsById().equals(planned.specsById())) {
        throw conflict("another writer created it");
      }
      Placeholder.redefine(draft, design.schema(), design.spec(), design.properties());
    }
    Placeholder.unmark(draft);
    if (!design.request().changes().isEmpty()) {
      design.evolve(draft.updateSchema()).commit();
    }
    if (design.request().mode() == Mode.APPEND) {
      return fill(draft);
    }
    requireSameRows(current, planned.currentSnapshot());
    if (design.existing() == null) {
      return fill(draft);
    }
    OverwriteFiles overwrite = draft.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
    files.forEach(overwrite::addFile);
    return finish(draft, overwrite);
  }

  /** Adds the files to a table, which may be one that is only staged. */
  BaseTransaction fill(BaseTransaction draft) {
    AppendFiles append = draft.newAppend();
    files.forEach(append::appendFile);
    return finish(draft, append);
  }

  private BaseTransaction finish(BaseTransaction draft, SnapshotUpdate<?> update) {
    TableState stored = SnapshotHistory.state(draft.table(), name());
    summary.forEach(update::set);
    update.commit();
    for (TableState state : entry == null ? List.<TableState>of() : entry.states()) {
      if (state.table().equals(name())) {
        if ((stored == null ? 0 : stored.version()) + 1 != state.version()) {
          throw state.conflict();
        }
        SnapshotHistory.store(state, draft.table());
      }
    }
    return draft;
  }

  /** A replace must not remove rows that came after it began. Compaction changes none. */
  private void requireSameRows(Table current, @Nullable Snapshot planned) {
    Long plannedId = planned == null ? null : planned.snapshotId();
    Snapshot snapshot = current.currentSnapshot();
    Long id = snapshot == null ? null : snapshot.snapshotId();
    while (snapshot != null
        && !Objects.equals(id, plannedId)
        && DataOperations.REPLACE.equals(snapshot.operation())) {
      id = snapshot.parentId();
      snapshot = id == null ? null : current.snapshot(id);
    }
    if (!Objects.equals(id, plannedId)) {
      throw conflict("another writer changed its rows");
    }
  }

  LoadException conflict(String cause) {
    return new LoadException(
        ErrorCode.CONFLICT,
        "table %s: %s in the meantime, so nothing was loaded; try again".formatted(name(), cause));
  }
}
