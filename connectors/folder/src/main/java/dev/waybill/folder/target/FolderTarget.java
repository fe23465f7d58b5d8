package dev.waybill.folder.target;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.connector.TargetRequest;
import dev.waybill.api.source.Source;
import dev.waybill.api.target.ColumnChange;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Write;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.disk.ScratchFiles;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.files.write.ParquetTypes;
import dev.waybill.folder.commit.Folder;
import dev.waybill.folder.commit.FolderWrite;
import dev.waybill.folder.history.FolderHistory;
import dev.waybill.folder.table.FolderListing;
import dev.waybill.folder.table.HiveLayout;
import dev.waybill.folder.table.OldRows;
import dev.waybill.folder.table.StoredTable;
import dev.waybill.folder.table.StoredTables;
import dev.waybill.kit.file.FileTarget;
import dev.waybill.kit.file.commit.PendingCommit;
import dev.waybill.kit.file.history.HistoryStore;
import dev.waybill.kit.file.resume.KeptFolders;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A folder as a target: each table is Parquet files under {@code <schema>/<table>/}. */
public final class FolderTarget extends FileTarget<FolderDesign> {
  /**
   * An applied table's new files.
   *
   * @param files under the paths or URLs that they have after the commit
   */
  public record Written(HiveLayout layout, List<StagedFile> files) {}

  private final Folder folder;
  private final @Nullable RunFolders run;
  private final FolderTables tables;
  private final List<String> partitionBy;
  private final ParquetOptions options;
  private final boolean keepsColumns;
  private final LoadContext context;
  private final Map<TableName, StoredTable> appendedTo = new ConcurrentHashMap<>();
  private @Nullable FolderCommit commit;

  /**
   * @param run null unless a database will publish the files
   */
  public FolderTarget(
      Folder folder, @Nullable RunFolders run, TargetRequest request, LoadContext context) {
    super(context);
    this.folder = folder;
    this.run = run;
    this.context = context;
    tables = new FolderTables(folder, run);
    partitionBy = request.outputOptions().partitionBy();
    options = ParquetOptions.of(request.outputOptions());
    // Any other load may meet files that cannot be read.
    keepsColumns = request.mode() == Mode.APPEND;
    // Now, as the source may be this very folder.
    if (request.writable()) {
      folder.recover();
      sweepKeptSplits();
    }
  }

  @Override
  public @Nullable String schemaOf(String table) {
    return null;
  }

  @Override
  public boolean replacesColumns() {
    return true;
  }

  @Override
  public boolean isKnownOnlyByReading(TableName name) {
    return !tables.get(name).listing().isEmpty();
  }

  @Override
  public Source openTable(TableName table, List<TableName> withChildren) {
    return StoredTables.open(folder.locate(tables.get(table).listing().folder()), context);
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    FolderTables.Seen seen = tables.get(name);
    FolderListing listing = seen.listing();
    if (listing.isEmpty()) {
      return null;
    }
    if (!keepsColumns) {
      return new ExistingTable(name, List.of());
    }
    StoredTable table =
        appendedTo.computeIfAbsent(
            name,
            key ->
                StoredTables.describe(
                    listing, listing.sample(seen.history().lastEvolved()), DuckDb.of(context)));
    List<ExistingColumn> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      if (!ParquetTypes.storable(column.type()).equals(column.type())) {
        throw new LoadException(
            ErrorCode.UNSUPPORTED_TYPE,
            "the files of table %s hold column %s as %s, which cannot be written exactly; rewrite them with --mode replace"
                .formatted(name, Texts.quote(column.name()), column.type()));
      }
      columns.add(
          new ExistingColumn(
              column.name(),
              column.type().toString(),
              column.type(),
              column.nullable()
                  ? ExistingColumn.Filling.OPTIONAL
                  : ExistingColumn.Filling.REQUIRED));
    }
    for (String key : table.partitionBy()) {
      if (StoredTable.find(table.columns(), key) == null) {
        columns.add(new ExistingColumn(key, "partition", null, ExistingColumn.Filling.REQUIRED));
      }
    }
    return new ExistingTable(name, columns);
  }

  @Override
  protected FolderDesign design(TableRequest request) {
    FolderListing listing = tables.get(request.name()).listing();
    StoredTable existing = appendedTo.get(request.name());
    StoredTable table;
    List<String> notices = new ArrayList<>();
    boolean evolves = false;
    boolean rewrites = false;
    if (existing == null) {
      table = StoredTable.of(request, ParquetTypes::storable, partitionBy);
      List<String> old =
          listing.isEmpty() ? List.of() : listing.partitionBy(listing.files().get(0));
      if (partitionBy.isEmpty() && !old.isEmpty()) {
        notices.add(
            "the old files were %s, and the new ones are not; --partition-by keeps that"
                .formatted(partitioning(old)));
      }
    } else {
      StoredTable continued = continued(existing, request);
      table = FolderEvolution.apply(continued, request);
      evolves = !table.equals(continued);
      rewrites = FolderEvolution.needsRewrite(continued, table);
      if (rewrites) {
        notices.add(
            "the table's files are written anew, as readers could not take them together with files of the new types");
      } else if (request.changes().stream()
          .anyMatch(change -> change.kind() != ColumnChange.Kind.ALLOW_NULL)) {
        notices.add(
            "the old files keep their columns, so other programs must match the files' columns by name and take the widest type, as DuckDB does with union_by_name = true");
      }
    }
    notices.addAll(table.parquetNotices(request));
    String destination =
        folder.store() == null
            ? folder.locate(listing.folder()).toString()
            : ScratchFiles.DESTINATION;
    return new FolderDesign(
        table.plan(request, notices),
        HiveLayout.of(table, request, options, destination),
        existing == null || evolves || !(request.write() instanceof Write.Append),
        evolves,
        rewrites);
  }

  /** The existing table, with the source's types for partition columns whose type is unknown. */
  private StoredTable continued(StoredTable existing, TableRequest request) {
    if (!partitionBy.isEmpty() && !folded(partitionBy).equals(folded(existing.partitionBy()))) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "table %s is %s; leave out --partition-by to keep that, or change it with --mode replace"
              .formatted(request.name(), partitioning(existing.partitionBy())));
    }
    List<Column> columns = new ArrayList<>(existing.columns());
    for (String key : existing.partitionBy()) {
      if (StoredTable.find(columns, key) == null) {
        Column given = requireNonNull(StoredTable.find(request.columns(), key));
        columns.add(Column.of(key, ParquetTypes.storable(given.type())));
      }
    }
    return new StoredTable(
        columns, existing.comment(), existing.partitionBy(), existing.partitionsInFiles());
  }

  private static List<String> folded(List<String> names) {
    return names.stream().map(UniqueNames::fold).toList();
  }

  private static String partitioning(List<String> keys) {
    return keys.isEmpty()
        ? "not partitioned"
        : keys.stream().map(Texts::quote).collect(joining(", ", "partitioned by ", ""));
  }

  @Override
  protected PendingCommit<FolderDesign> startCommit(List<FolderDesign> designs) {
    FolderWrite write =
        folder.begin(
            designs.stream().map(design -> tables.get(design.name()).listing().folder()).toList());
    commit = new FolderCommit(folder, write, tables, this::oldRows, context.loadId());
    return commit;
  }

  private long oldRows(TableName table) {
    return run == null
        ? OldRows.ofParquet(tables.get(table).listing().files(), context)
        : run.oldRows().applyAsLong(table);
  }

  /** The files of a table that the latest transaction has applied. */
  public Written written(TableName table) {
    return requireNonNull(commit).written(table);
  }

  @Override
  protected HistoryStore historyStore() {
    return new FolderHistory(folder.root(), folder, table -> tables.get(table).history());
  }

  @Override
  protected @Nullable KeptFolders keptFolders() {
    return run == null ? folder.keptFolders() : null;
  }

  @Override
  protected void disconnect() {
    folder.tidy();
  }
}
