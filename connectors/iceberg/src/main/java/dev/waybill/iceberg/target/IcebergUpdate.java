package dev.waybill.iceberg.target;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.run.ScratchSpace;
import dev.waybill.api.target.Stage;
import dev.waybill.files.disk.Disk;
import dev.waybill.files.io.FilePaths;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.catalog.Placeholder;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.iceberg.source.FilePlanning;
import dev.waybill.iceberg.source.TableVersion;
import dev.waybill.kit.file.table.FileLayout;
import dev.waybill.kit.file.table.MarkedFolder;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.kit.file.table.TaskArea;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** One table's share of a load: its new files, until a snapshot lists them. */
final class IcebergUpdate implements TableUpdate {
  private final IcebergDesign design;
  private final @Nullable BaseTransaction created;
  private final Table table;
  private final IcebergLayout layout;
  private final IcebergFailures failures;
  private final StoreIo io;
  private final Path root;
  private final List<Path> made;
  private final ScratchSpace staging;
  private final FileChanges changes = new FileChanges();
  private boolean needsSameRows;
  private boolean mayBeListed;
  private boolean madePlaceholder;

  /**
   * @param created the table, if it is yet to be created
   * @param table as its files are to be written
   */
  IcebergUpdate(
      IcebergDesign design,
      @Nullable BaseTransaction created,
      Table table,
      OutputOptions options,
      IcebergFailures failures,
      LoadContext context) {
    this.design = design;
    this.created = created;
    this.table = table;
    this.failures = failures;
    layout =
        IcebergLayout.of(
            table, design.existing() == null ? table.schema() : design.schema(), options);
    io = StoreIo.of(table);
    // On the table's own disk, so that placing a file is a rename.
    String folder = io.resolve(layout.location());
    root = FilePaths.isRemote(folder) ? context.scratch().get() : Path.of(folder);
    made = Disk.missing(root);
    staging = new ScratchSpace(root, ".waybill-staging-", UUID.randomUUID().toString());
  }

  TableName name() {
    return design.request().name();
  }

  IcebergDesign design() {
    return design;
  }

  @Nullable BaseTransaction created() {
    return created;
  }

  /** Whether the catalog has the table, be it only as a placeholder. */
  boolean isInCatalog() {
    return created == null || madePlaceholder;
  }

  /** Has the catalog create a new table without rows, as most take none in a transaction. */
  void makePlaceholder() {
    if (created == null) {
      return;
    }
    Placeholder.mark(created);
    madePlaceholder = true;
    try {
      created.underlyingOps().commit(null, created.currentMetadata());
    } catch (AlreadyExistsException | CommitFailedException e) {
      throw conflict("another writer created it");
    }
  }

  boolean madePlaceholder() {
    return madePlaceholder;
  }

  FileChanges changes() {
    return changes;
  }

  boolean needsSameRows() {
    return needsSameRows;
  }

  /** Whether a snapshot lists, or may yet list, the new files. */
  boolean mayBeListed() {
    return mayBeListed;
  }

  void mayBeListed(boolean may) {
    mayBeListed = may;
  }

  /** The table as it was when the files were written for it. */
  TableMetadata planned() {
    if (created != null) {
      return created.currentMetadata();
    }
    BaseTable existing = design.existing();
    return requireNonNull(existing != null ? existing : design.placeholder())
        .operations()
        .current();
  }

  @Override
  public FileLayout layout() {
    return layout;
  }

  @Override
  public Placement placement() {
    return () -> stagingFolder().resolve(UUID.randomUUID() + ".part");
  }

  private Path stagingFolder() {
    try {
      return staging.make();
    } catch (IOException e) {
      throw Disk.failure(root, e);
    }
  }

  @Override
  public TaskArea taskArea() {
    return new MarkedFolder(
        io.files().io(), dataFolder(), UUID.randomUUID() + "-", this::stagingFolder);
  }

  private String dataFolder() {
    return FilePaths.asFolder(io.resolve(layout.dataLocation()));
  }

  @Override
  public boolean rewritesRows() {
    return !design.exchangedColumns().isEmpty();
  }

  @Override
  public void addFiles(List<StagedFile> files) {
    for (StagedFile file : files) {
      String location;
      if (file.isPlaced()) {
        location = layout.dataLocation() + file.path().substring(dataFolder().length());
        io.own(location);
      } else {
        location = layout.locationOf(file, UUID.randomUUID() + ".parquet");
        changes.waiting.put(file.localPath(), location);
      }
      changes.addedFiles.add(layout.describe(file, location));
    }
  }

  @Override
  public long removeAllFiles() {
    changes.removesAll = true;
    if (design.existing() == null) {
      return Stage.UNKNOWN;
    }
    return failures.during("count the rows of table " + name(), () -> LiveRows.of(table));
  }

  @Override
  public void requireUnchangedRows() {
    needsSameRows = true;
  }

  @Override
  public StoredRows storedRows(List<ColumnPredicate> wanted, DuckDb connection) {
    IcebergLayout.requireRewritable(
        layout.schema(), name(), "use --mode append, or load into a new table");
    BaseTable existing = requireNonNull(design.existing());
    List<String> exchanged = design.exchangedColumns();
    List<NestedField> stored =
        layout.written().stream()
            .map(
                field ->
                    exchanged.contains(field.name())
                        ? existing.schema().asStruct().field(field.name())
                        : field)
            .toList();
    TableVersion version = TableVersion.current(name(), existing, new Schema(stored));
    FilePlanning.Chosen files =
        failures.during(
            "read the manifests of table " + name(),
            () -> new FilePlanning(version, connection).plan(wanted));
    return new IcebergStoredRows(existing, files, layout, placement(), changes);
  }

  /** Moves the files to their places, where no reader finds them before a snapshot lists them. */
  void placeFiles() {
    io.place(changes.waiting);
  }

  void close() {
    if (!mayBeListed) {
      io.discardWritten();
    }
    staging.close();
    Disk.removeEmpty(made);
  }

  LoadException conflict(String cause) {
    return new LoadException(
        ErrorCode.CONFLICT,
        "table %s: %s in the meantime, so nothing was loaded; try again".formatted(name(), cause));
  }
}
