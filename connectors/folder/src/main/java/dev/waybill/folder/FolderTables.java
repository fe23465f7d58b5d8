package dev.waybill.folder;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Mode;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.legacy.ClusterTarget;
import dev.waybill.api.legacy.OldTransaction;
import dev.waybill.api.legacy.SharedStage;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.storage.StoreUrl;
import dev.waybill.api.target.ExistingColumn;
import dev.waybill.api.target.ExistingTable;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.target.TableRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.UniqueNames;
import dev.waybill.files.write.ParquetOptions;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A folder as a target: each table is Parquet files under {@code <schema>/<table>/}. */
abstract class FolderTables<F extends TableFiles> implements StoredFiles, ClusterTarget {
  /**
   * @param folder as it was when the load was planned
   * @param oldRows counts what a replace removes
   */
  record Planned<T>(T folder, StoredTable stored, LongSupplier oldRows) {}

  final FolderLayout layout;
  final ParquetEncoding encoding;
  final Mode mode;
  final LoadContext context;
  private final List<String> partitionBy;

  /** As first seen. The commit refuses a table that has changed since. */
  private final Map<TableName, F> folders = new HashMap<>();

  private final Map<TableName, StoredTable> appendedTo = new HashMap<>();
  private final Map<TableName, Planned<F>> planned = new HashMap<>();

  FolderTables(FolderLayout layout, OutputOptions options, Mode mode, LoadContext context) {
    this.layout = layout;
    this.mode = mode;
    this.context = context;
    partitionBy = options.partitionBy();
    encoding = new ParquetEncoding(ParquetOptions.of(options));
  }

  abstract F list(TableName name);

  /** Null if the folder is on this machine. */
  abstract @Nullable StoreUrl store();

  /** Removes one of {@link FolderLoad.Written#files}. False if it is not in this folder. */
  abstract boolean remove(String file);

  @Override
  public abstract FolderLoad begin();

  @Override
  public SharedStage share(OldTransaction transaction, TablePlan plan) {
    return ((FolderLoad) transaction).share(plan);
  }

  Map<TableName, Planned<F>> planned() {
    return Map.copyOf(planned);
  }

  @Override
  public @Nullable Location locate(TableName name) {
    F folder = folders.computeIfAbsent(name, this::list);
    return folder.isEmpty() ? null : folder.location();
  }

  @Override
  public boolean replacesColumns() {
    return true;
  }

  @Override
  public @Nullable ExistingTable describe(TableName name) {
    F folder = folders.computeIfAbsent(name, this::list);
    if (folder.isEmpty()) {
      return null;
    }
    if (mode != Mode.APPEND) {
      return new ExistingTable(name, List.of());
    }
    StoredTable table = folder.describe(DuckDb.of(context));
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

  static LoadException bothTableAndSchema(Object folder) {
    return new LoadException(
        ErrorCode.TABLE_EXISTS,
        "%s would be the folder of both a table and a schema, whose rows readers would mix; choose another name with --table"
            .formatted(Texts.printable(folder.toString())));
  }

  @Override
  public TablePlan plan(TableRequest request) {
    F folder = folders.computeIfAbsent(request.name(), this::list);
    return plan(request, () -> folder.rows(encoding, DuckDb.of(context)));
  }

  TablePlan plan(TableRequest request, LongSupplier oldRows) {
    F folder = folders.computeIfAbsent(request.name(), this::list);
    StoredTable existing = appendedTo.get(request.name());
    StoredTable table =
        existing == null
            ? StoredTable.of(request, encoding, partitionBy)
            : continued(existing, request);
    planned.put(request.name(), new Planned<>(folder, table, oldRows));
    List<String> notices = new ArrayList<>();
    if (mode == Mode.REPLACE && !folder.isEmpty() && partitionBy.isEmpty()) {
      List<String> old = folder.partitionings().get(0);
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
  public void close() {}

  @Override
  public @Nullable String schemaOf(String table) {
    return null;
  }
}
