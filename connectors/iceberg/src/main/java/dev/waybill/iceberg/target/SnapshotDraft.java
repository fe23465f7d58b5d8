package dev.waybill.iceberg.target;

import dev.waybill.api.TableName;
import dev.waybill.api.target.TableState;
import dev.waybill.iceberg.catalog.Placeholder;
import dev.waybill.kit.file.history.PendingHistory;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Turns a table's update into its next snapshot, once it is checked against what other writers have
 * done. It writes the manifests; the catalog is yet to be told of them.
 *
 * @param summary what the snapshot says of the load
 */
record SnapshotDraft(IcebergUpdate update, Map<String, String> summary, PendingHistory history) {
  TableName name() {
    return update.name();
  }

  /** The draft on a table that the catalog has. */
  BaseTransaction on(BaseTable current) {
    IcebergDesign design = update.design();
    TableMetadata planned = update.planned();
    // This asks the catalog again, and the commit is held only to the state that it gets.
    BaseTransaction draft = (BaseTransaction) current.newTransaction();
    TableMetadata now = draft.startMetadata();
    if (!Objects.equals(now.uuid(), planned.uuid())) {
      throw update.conflict("another writer replaced it with a new one");
    }
    if (!now.schema().sameSchema(planned.schema())
        || now.lastColumnId() != planned.lastColumnId()) {
      throw update.conflict("another writer changed its columns");
    }
    history.requireNewId(loadId -> SnapshotHistory.has(current, loadId));
    if (design.placeholder() != null) {
      // The files have the field ids and the spec that come of just this state.
      if (!(Placeholder.is(current) || design.request().dropped() != null)
          || !now.specsById().equals(planned.specsById())) {
        throw update.conflict("another writer created it");
      }
      Placeholder.redefine(draft, design.schema(), design.spec(), design.properties());
    }
    Placeholder.unmark(draft);
    if (!design.request().changes().isEmpty()) {
      design.evolve(draft.updateSchema()).commit();
    }
    if (update.needsSameRows()) {
      requireSameRows(current, planned.currentSnapshot());
    }
    return fill(draft);
  }

  /** Adds the snapshot and the state to a draft, which may be that of a new table. */
  BaseTransaction fill(BaseTransaction draft) {
    TableState state =
        history.nextState(name(), () -> SnapshotHistory.state(draft.table(), name()));
    SnapshotUpdate<?> snapshot = update.changes().toUpdate(draft);
    summary.forEach(snapshot::set);
    snapshot.commit();
    if (state != null) {
      SnapshotHistory.store(state, draft.table());
      if (update.design().existing() == null) {
        SnapshotHistory.keepFewStates(draft.table());
      }
    }
    return draft;
  }

  /** A compaction changes no row, but it does change the rows' files and positions. */
  private void requireSameRows(Table current, @Nullable Snapshot planned) {
    Long plannedId = planned == null ? null : planned.snapshotId();
    Snapshot snapshot = current.currentSnapshot();
    Long id = snapshot == null ? null : snapshot.snapshotId();
    while (snapshot != null
        && !Objects.equals(id, plannedId)
        && DataOperations.REPLACE.equals(snapshot.operation())) {
      if (update.changes().namesOldFiles()) {
        throw update.conflict("another writer compacted its files");
      }
      id = snapshot.parentId();
      snapshot = id == null ? null : current.snapshot(id);
    }
    if (!Objects.equals(id, plannedId)) {
      throw update.conflict("another writer changed its rows");
    }
  }
}
