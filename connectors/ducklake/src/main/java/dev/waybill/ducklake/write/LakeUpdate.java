package dev.waybill.ducklake.write;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.commit.InlinedInsert;
import dev.waybill.ducklake.commit.LakeCommit;
import dev.waybill.ducklake.commit.LakeTableChange;
import dev.waybill.ducklake.commit.PendingFiles;
import dev.waybill.ducklake.commit.RowDeleter;
import dev.waybill.ducklake.layout.LakeLayout;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeMetadata;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.ducklake.metadata.LakeTypes;
import dev.waybill.ducklake.metadata.OpenLake;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.ducklake.read.StatisticsPruning;
import dev.waybill.ducklake.read.TableListing;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.kit.file.table.TaskArea;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Notes what a load does to one table, for the snapshot that its commit writes. */
final class LakeUpdate implements TableUpdate {
  private final LakeTableChange change;
  private final LakeLayout layout;
  private final OpenLake lake;
  private final PendingFiles pending;
  private final RowDeleter deleter;
  private Supplier<TableManifest> allRows;
  private boolean replaces;

  /**
   * @param allRows lists the existing table, perhaps together with the load's others
   */
  LakeUpdate(
      LakeTableChange change,
      LakeLayout layout,
      OpenLake lake,
      PendingFiles pending,
      Supplier<TableManifest> allRows) {
    this.change = change;
    this.layout = layout;
    this.lake = lake;
    this.pending = pending;
    this.allRows = allRows;
    deleter = new RowDeleter(change, layout, pending, lake);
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
        && before.fields().stream().anyMatch(this::needsNewFiles);
  }

  private boolean needsNewFiles(LakeField old) {
    LakeTable table = change.table();
    DataType type = table.field(old.name()).type();
    // An unsigned number is hashed as its text, and so has another bucket than the signed one.
    boolean changesBuckets =
        old.typeName().startsWith("uint")
            && !table.field(old.name()).typeName().startsWith("uint")
            && table.partitioning().keys().stream()
                .anyMatch(key -> key.column() == old.id() && key.buckets() > 0);
    return changesBuckets || !LakeTypes.promotes(old.type(), type);
  }

  @Override
  public void addFiles(List<StagedFile> files) {
    files.forEach(
        file -> change.addFile(pending.addDataFile(file, change.table().folder(), layout)));
  }

  @Override
  public long removeAllFiles() {
    replaces = true;
    if (change.table().isNew()) {
      return 0;
    }
    TableManifest stored = allRows.get();
    try (DuckDb duckDb = DuckDb.of(lake.context()).duplicate()) {
      deleter.endAllBut(Set.of(), stored, duckDb);
      return TableListing.countLatest(stored, lake.store(), duckDb);
    }
  }

  @Override
  public void requireUnchangedRows() {
    change.requireUnchangedRows(lake.metadata().head().id());
  }

  @Override
  public void followChangedRows() {
    if (rewritesRows() || LakeCommit.hasRead(lake.address(), change.table())) {
      requireUnchangedRows();
    } else {
      change.followChangedRows();
    }
  }

  @Override
  public boolean mayStartOver() {
    return true;
  }

  @Override
  public boolean isOvertaken() {
    return change.isOvertaken();
  }

  @Override
  public void startOver() {
    change.startOver();
    allRows = this::readLatest;
  }

  @Override
  public StoredRows storedRows(List<ColumnPredicate> wanted, DuckDb connection) {
    TableManifest all = readLatest().as(change.table());
    // If every row is written anew, the files that end must be those that were read.
    allRows = () -> all;
    change.listedAt(all.snapshot());
    return new LakeRows(
        StatisticsPruning.apply(all, wanted, lake.address(), connection), deleter, connection);
  }

  /** The later a write lists the files, the less likely another writer overtakes it. */
  private TableManifest readLatest() {
    return lake.address()
        .read(
            catalog ->
                TableManifest.read(
                    catalog,
                    lake.metadata(),
                    requireNonNull(change.before()),
                    LakeMetadata.Head.read(catalog, null).id()));
  }

  /** Keeps a few rows in the catalog, where they would be one more small file beside the others. */
  void inlineIfSmall() {
    if (!replaces && change.table().equals(change.before())) {
      InlinedInsert rows = InlinedInsert.of(change.added(), change.table(), lake, pending);
      if (rows != null
          && lake.address().isAsPrivateAs(change.table().folder())
          && pending.catalogTakesNewTables()) {
        change.inline(rows);
      }
    }
  }
}
