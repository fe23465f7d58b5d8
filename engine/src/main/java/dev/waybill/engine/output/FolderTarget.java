package dev.waybill.engine.output;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.target.Transaction;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.engine.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A local folder as a target: each table is Parquet files under {@code <schema>/<table>/}. */
final class FolderTarget implements StoredFiles {
  private final Path root;
  private final List<String> partitionBy;
  private final ParquetEncoding encoding;
  private final Mode mode;
  private final Session session;

  /** As first seen. The commit refuses a table that has changed since. */
  private final Map<TableName, TableFolder> folders = new HashMap<>();

  private final Map<TableName, StoredTable> appendedTo = new HashMap<>();
  private final Map<TableName, FolderTransaction.Table> planned = new HashMap<>();
  private final Set<Path> schemaFolders = new HashSet<>();
  private final Set<Path> tableFolders = new HashSet<>();

  FolderTarget(Path path, OutputOptions options, Mode mode, boolean writable, Session session) {
    root = path.toAbsolutePath();
    partitionBy = options.partitionBy();
    encoding = new ParquetEncoding(options);
    this.mode = mode;
    this.session = session;
    // Now, as the source may be this very folder.
    Journal journal = new Journal(root);
    if (writable && journal.exists()) {
      try (CommitLock lock = journal.lock(session.context().cancellation())) {
        journal.undo();
      } catch (IOException e) {
        throw Disk.failure(root, e);
      }
    }
  }

  @Override
  public @Nullable Location locate(TableName name) {
    TableFolder folder = folders.computeIfAbsent(name, this::list);
    return folder.files().isEmpty() ? null : Location.of(folder.path().toString());
  }

  @Override
  public boolean replacesColumns() {
    return true;
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    TableFolder folder = folders.computeIfAbsent(name, this::list);
    if (folder.files().isEmpty()) {
      return null;
    }
    if (mode != Mode.APPEND) {
      return new ExistingTable(name, List.of());
    }
    StoredTable table = folder.describe(session.duckDb());
    appendedTo.put(name, table);
    List<ExistingColumn> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      if (!encoding.storable(column.type()).equals(column.type())) {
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

  private TableFolder list(TableName name) {
    Path above =
        name.schema() == null ? root : FileTargets.resolve(root, FolderNames.of(name.schema()));
    Path path = FileTargets.resolve(above, FolderNames.of(name.name()));
    try {
      TableFolder folder = TableFolder.list(path);
      tableFolders.add(path);
      if (name.schema() != null
          && schemaFolders.add(above)
          && (tableFolders.contains(above) || !TableFolder.list(above).files().isEmpty())) {
        throw bothTableAndSchema(above);
      }
      if (schemaFolders.contains(path) || (folder.files().isEmpty() && holdsTables(path))) {
        throw bothTableAndSchema(path);
      }
      return folder;
    } catch (IOException e) {
      throw Disk.failure(path, e);
    }
  }

  private static boolean holdsTables(Path folder) throws IOException {
    for (Path child : Files.isDirectory(folder) ? Disk.children(folder) : List.<Path>of()) {
      if (Files.isDirectory(child) && !TableFolder.list(child).files().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static LoadException bothTableAndSchema(Path folder) {
    return new LoadException(
        ErrorCode.TABLE_EXISTS,
        "%s would be the folder of both a table and a schema, whose rows readers would mix; choose another name with --table"
            .formatted(Texts.printable(folder.toString())));
  }

  @Override
  public TablePlan plan(TableRequest request) {
    TableFolder folder = folders.computeIfAbsent(request.name(), this::list);
    StoredTable existing = appendedTo.get(request.name());
    StoredTable table =
        existing == null
            ? StoredTable.of(request, encoding, partitionBy)
            : continued(existing, request);
    planned.put(request.name(), new FolderTransaction.Table(folder, table));
    List<String> notices = new ArrayList<>();
    if (mode == Mode.REPLACE && !folder.files().isEmpty() && partitionBy.isEmpty()) {
      List<String> old = folder.partitionBy(folder.files().get(0));
      if (!old.isEmpty()) {
        notices.add(
            "the old files were %s, and the new ones are not; --partition-by keeps that"
                .formatted(partitioning(old)));
      }
    }
    return table.plan(request, encoding, notices);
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
        columns.add(Column.of(key, encoding.storable(given.type())));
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
  public Transaction begin() {
    return new FolderTransaction(root, Map.copyOf(planned), encoding, mode, session);
  }

  @Override
  public void close() {}
}
