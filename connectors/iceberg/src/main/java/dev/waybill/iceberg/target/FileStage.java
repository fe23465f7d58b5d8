package dev.waybill.iceberg.target;

import dev.waybill.api.legacy.OldReceipt;
import dev.waybill.api.legacy.ReadableStage;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.source.Scan;
import dev.waybill.api.target.TablePlan;
import dev.waybill.api.type.ColumnMapping;
import dev.waybill.files.write.WrittenFiles;
import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.RowRule;
import dev.waybill.sql.SqlScan;
import dev.waybill.sql.SqlStage;
import dev.waybill.sql.analysis.DuckDbChecks;
import java.nio.file.Path;
import java.util.List;

/** One table's new rows, as data files on this machine. */
abstract class FileStage implements SqlStage, ReadableStage {
  final IcebergLayout layout;
  final OutputOptions options;
  private final List<String> given;
  private final DuckDb connection;
  private List<IcebergLayout.Waiting> files = List.of();

  FileStage(TablePlan plan, IcebergLayout layout, OutputOptions options, DuckDb instance) {
    this.layout = layout;
    this.options = options;
    given = plan.columns().stream().map(ColumnMapping::name).toList();
    connection = instance.duplicate();
  }

  /** An unused name in an existing folder. */
  abstract Path newFolder();

  /** The name that a file will have in the table. */
  abstract String newFileName();

  final List<IcebergLayout.Waiting> files() {
    return files;
  }

  @Override
  public DuckDb connection() {
    return connection;
  }

  @Override
  public List<RowRule> rules() {
    return layout.written().stream()
        .filter(field -> given.contains(field.name()))
        .flatMap(field -> IcebergRules.of(field).stream())
        .toList();
  }

  @Override
  public OldReceipt write(String query, boolean mayReadTarget) {
    files = layout.write(query, given, options, connection, newFolder(), this::newFileName);
    return OldReceipt.of(
        0, files.stream().mapToLong(file -> file.description().recordCount()).sum());
  }

  private List<Path> paths() {
    return files.stream().map(IcebergLayout.Waiting::file).toList();
  }

  @Override
  public long seal(List<OldReceipt> receipts) {
    return WrittenFiles.count(paths(), connection);
  }

  private String sealedRows() {
    return WrittenFiles.rows(paths(), layout.written().stream().map(IcebergTypes::column).toList());
  }

  @Override
  public boolean holds(String condition) {
    return DuckDbChecks.holds(connection, sealedRows(), condition);
  }

  @Override
  public Scan readBack() {
    String query = "SELECT %s FROM %s".formatted(DuckDbSql.identifiers(given), sealedRows());
    return SqlScan.of(connection.describe(query), query);
  }
}
