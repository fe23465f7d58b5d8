package dev.waybill.ducklake.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.StatisticsPruning;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.kit.file.table.TaskArea;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;

/** Notes what a load does to one table, for the snapshot that its commit writes. */
final class LakeUpdate implements TableUpdate {
  private final LakeTableChange change;
  private final LakeLayout layout;
  private final OpenLake lake;
  private final PendingFiles pending;
  private final LongSupplier storedRowCount;

  LakeUpdate(
      LakeTableChange change,
      LakeLayout layout,
      OpenLake lake,
      PendingFiles pending,
      LongSupplier storedRowCount) {
    this.change = change;
    this.layout = layout;
    this.lake = lake;
    this.pending = pending;
    this.storedRowCount = storedRowCount;
  }

  @Override
  public LakeLayout layout() {
    return layout;
  }

  @Override
  public Placement placement() {
    return pending::newPath;
  }

  @Override
  public TaskArea taskArea() {
    return pending.taskArea(change.table().folder());
  }

  @Override
  public boolean rewritesRows() {
    LakeTable before = change.before();
    return before != null
        && !change.table().isNew()
        && before.fields().stream()
            .anyMatch(
                old -> !LakeTypes.promotes(old.type(), change.table().field(old.name()).type()));
  }

  @Override
  public void addFiles(List<StagedFile> files) {
    files.forEach(
        file -> change.addFile(pending.addDataFile(file, change.table().folder(), layout)));
  }

  @Override
  public long removeAllFiles() {
    change.removeAllRowsBut(Set.of());
    return storedRowCount.getAsLong();
  }

  @Override
  public void requireUnchangedRows() {
    change.requireUnchangedRows();
  }

  @Override
  public StoredRows storedRows(List<ColumnPredicate> wanted, DuckDb connection) {
    TableManifest all =
        lake.address()
            .read(
                catalog ->
                    TableManifest.read(catalog, lake.metadata(), requireNonNull(change.before())))
            .as(change.table());
    TableManifest files = StatisticsPruning.apply(all, wanted, lake.address(), connection);
    return new LakeRows(files, lake.store(), layout, change, pending);
  }
}
