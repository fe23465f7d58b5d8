package dev.waybill.ducklake;

import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.LowerBound;
import dev.waybill.api.source.ReadAccount;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.source.SourceName;
import dev.waybill.api.source.SourceTable;
import dev.waybill.api.type.Column;
import dev.waybill.files.table.Comparisons;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.SqlScan;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A table of a lake as a source. */
final class TableScan implements SourceTable {
  private final TableData data;
  private final LakeSource source;
  private final @Nullable LowerBound bound;

  TableScan(TableData data, LakeSource source, @Nullable LowerBound bound) {
    this.data = data;
    this.source = source;
    this.bound = bound;
  }

  @Override
  public SourceName name() {
    return SourceName.ofTable(null, data.table().name(), Contents.DEFAULT_SCHEMA);
  }

  @Override
  public SourceTable from(LowerBound newBound) {
    return new TableScan(data, source, newBound);
  }

  @Override
  public Scan plan(ReadRequest request) {
    TableData wanted = source.prune(data, Comparisons.of(request, bound, data.table().columns()));
    return isOnlyFiles(wanted)
        ? asFiles(wanted).scan(request, source.store(), DuckDb.of(source.context()))
        : new Planned(wanted);
  }

  /** Whether the table uses nothing that only DuckLake has, such as rows in its catalog. */
  private static boolean isOnlyFiles(TableData wanted) {
    return wanted.inlined().isEmpty()
        && wanted.files().stream()
            .allMatch(
                file ->
                    file.mapping() == null
                        && file.deletedInline() == 0
                        && (file.lastSnapshot() == null || file.lastSnapshot() <= wanted.snapshot())
                        && (file.deletes() == null || file.deletes().format().equals("parquet")));
  }

  private ParquetTable asFiles(TableData wanted) {
    return new ParquetTable(
        data.table().fields().stream().map(field -> field.inFiles(null)).toList(),
        wanted.files().stream()
            .map(
                file ->
                    new DataFile(
                        file.path(),
                        file.bytes(),
                        file.rows(),
                        Map.of(),
                        file.deletes() == null
                            ? null
                            : new DeleteFileRows(file.deletes().path(), data.snapshot()),
                        null))
            .toList(),
        null,
        data.table().comment(),
        List.of(decision(wanted, data)));
  }

  /** For the waybill. */
  static String decision(TableData wanted, TableData whole) {
    return "snapshot %s of table %s: %s of %s"
        .formatted(
            whole.snapshot(),
            whole.table().name(),
            wanted.files().size(),
            Texts.count(whole.files().size(), "file"));
  }

  private final class Planned implements SqlScan {
    private final TableData wanted;

    Planned(TableData wanted) {
      this.wanted = wanted;
    }

    @Override
    public List<Column> columns() {
      return data.table().columns();
    }

    @Override
    public @Nullable String comment() {
      return data.table().comment();
    }

    @Override
    public List<String> decisions() {
      return List.of(decision(wanted, data));
    }

    @Override
    public long weight() {
      return wanted.bytes();
    }

    @Override
    public OptionalLong rowCount() {
      return wanted.rowCount();
    }

    @Override
    public List<String> fileNames() {
      return data.files().stream().map(TableData.DataFile::path).toList();
    }

    @Override
    public String open(DuckDb connection, ReadAccount account, Closer closer) {
      return new TableSql(wanted, source.store(), connection).rows();
    }
  }
}
