package dev.waybill.iceberg.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.options.OutputOptions;
import dev.waybill.api.type.Column;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableField;
import dev.waybill.iceberg.catalog.IcebergFailures;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.iceberg.schema.Partitions;
import dev.waybill.iceberg.source.FilePlanning;
import dev.waybill.iceberg.source.TableVersion;
import dev.waybill.kit.file.stage.WriterThreads;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.upkeep.CompactionRules;
import dev.waybill.kit.file.upkeep.FileCount;
import dev.waybill.kit.file.upkeep.UpkeepReport;
import dev.waybill.kit.file.upkeep.UpkeepRequest;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ScanTaskUtil;

/** Writes a table's small files, and those with many deletes, anew as few, in its present spec. */
final class TableCompaction {
  private final TableName name;
  private final UpkeepRequest request;
  private final IcebergFailures failures;

  /** So that it ends, whatever it makes of them. */
  private final Set<String> written = new HashSet<>();

  TableCompaction(TableName name, UpkeepRequest request, IcebergFailures failures) {
    this.failures = failures;
    this.name = name;
    this.request = request;
  }

  /** Makes one snapshot, of a bounded size. */
  IcebergUpkeep.Progress commitSome(BaseTable table, LoadContext context) {
    Schema schema = table.schema();
    Partitions.requireWritable(table.spec(), name);
    IcebergLayout.requireRewritable(schema, name, "compact the table with another engine");
    boolean hasLineage = TableUtil.supportsRowLineage(table);
    IcebergLayout layout =
        IcebergLayout.of(
            table,
            hasLineage ? MetadataColumns.schemaWithRowLineage(schema) : schema,
            OutputOptions.DEFAULT);
    Snapshot planned = table.currentSnapshot();
    DuckDb duckDb = DuckDb.of(context);
    FilePlanning.Chosen all =
        new FilePlanning(TableVersion.current(name, table, schema), duckDb).plan(List.of());
    List<Integer> due =
        choose(
            all.entries(),
            new CompactionRules(layout.targetSize(), CompactionRules.USUAL_DELETED_SHARE));
    List<Integer> chosen =
        request.options().dryRun()
            ? due
            : CompactionRules.within(
                CompactionRules.bytesInACommit(context),
                due,
                index -> all.entries().get(index).file().fileSizeInBytes());
    List<FileScanTask> entries = chosen.stream().map(all.entries()::get).toList();
    FileChanges changes = new FileChanges();
    entries.forEach(entry -> changes.removedFiles.add(entry.file()));
    entries.forEach(entry -> changes.removedDeletes.addAll(entry.deletes()));
    // A delete file stays while it concerns a file that stays.
    all.entries().stream()
        .filter(entry -> !changes.removedFiles.contains(entry.file()))
        .forEach(entry -> entry.deletes().forEach(changes.removedDeletes::remove));
    FileCount replaced =
        FileCount.of(changes.removedFiles, DataFile::fileSizeInBytes)
            .plus(FileCount.of(changes.removedDeletes, ScanTaskUtil::contentSizeInBytes));
    if (!chosen.isEmpty() && !request.options().dryRun()) {
      WriterThreads.fit(table.spec().isPartitioned(), context);
      try (Closer closer = new Closer()) {
        String rows = rows(all, chosen, layout, hasLineage, StoreIo.of(table), duckDb, closer);
        for (StagedFile file :
            layout.write(rows, context.scratch().get().resolve("compacted"), duckDb)) {
          String location = layout.locationOf(file, UUID.randomUUID() + ".parquet");
          changes.waiting.put(file.localPath(), location);
          changes.addedFiles.add(layout.describe(file, location));
        }
      }
      requireAllRows(entries, changes.addedFiles);
      new RewriteCommit(table, planned, changes, request.lake(), failures)
          .run(context.cancellation());
      changes.addedFiles.forEach(file -> written.add(file.location()));
    }
    return new IcebergUpkeep.Progress(
        UpkeepReport.compacted(
            replaced, FileCount.of(changes.addedFiles, DataFile::fileSizeInBytes), 0),
        chosen.size() == due.size());
  }

  /** The indexes of the files, with those of one partition together. */
  private List<Integer> choose(List<FileScanTask> entries, CompactionRules rules) {
    Predicate<Integer> hasManyDeletes =
        index ->
            rules.hasManyDeletes(
                entries.get(index).file().recordCount(), deletedAtMost(entries.get(index)));
    Map<String, List<Integer>> partitions = new LinkedHashMap<>();
    for (int index = 0; index < entries.size(); index++) {
      FileScanTask entry = entries.get(index);
      if (!written.contains(entry.file().location())
          && (rules.isSmall(entry.file().fileSizeInBytes()) || hasManyDeletes.test(index))) {
        partitions
            .computeIfAbsent(
                entry.spec().specId() + "/" + entry.spec().partitionToPath(entry.partition()),
                key -> new ArrayList<>())
            .add(index);
      }
    }
    return partitions.values().stream()
        .filter(files -> files.size() > 1 || hasManyDeletes.test(files.get(0)))
        .flatMap(List::stream)
        .toList();
  }

  private static long deletedAtMost(FileScanTask entry) {
    return entry.deletes().stream().mapToLong(DeleteFile::recordCount).sum();
  }

  /** From version 3 on, a row that is moved keeps its id, and the number of its last change. */
  private static String rows(
      FilePlanning.Chosen all,
      List<Integer> chosen,
      IcebergLayout layout,
      boolean hasLineage,
      StoreIo io,
      DuckDb duckDb,
      Closer closer) {
    ParquetTable whole = all.table();
    List<DataFile> entries = chosen.stream().map(index -> all.entries().get(index).file()).toList();
    NestedField changed = MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER;
    List<TableField> fields = new ArrayList<>(whole.fields());
    String lineage = "";
    if (hasLineage) {
      TableField stored = TableField.named(IcebergTypes.column(changed));
      fields.add(TableField.ROW_ID);
      fields.add(
          new TableField(
              stored.column(), (long) changed.fieldId(), stored.storedNames(), null, List.of()));
      lineage =
          " REPLACE (CASE WHEN %1$s IS NOT NULL THEN coalesce(%3$s, %4$s[%5$s + 1]) END AS %3$s), %1$s AS %2$s"
              .formatted(
                  TableField.ROW_ID.name(),
                  MetadataColumns.ROW_ID.name(),
                  changed.name(),
                  entries.stream().map(DataFile::dataSequenceNumber).toList(),
                  LocatedRows.FILE);
    }
    ParquetTable some =
        new ParquetTable(
            fields,
            IntStream.range(0, chosen.size())
                .mapToObj(
                    i ->
                        whole
                            .files()
                            .get(chosen.get(i))
                            .withFirstRowId(entries.get(i).firstRowId()))
                .toList(),
            whole.valueDeletes(),
            null,
            List.of());

    return "SELECT %s FROM (SELECT *%s FROM (%s))"
        .formatted(
            DuckDbSql.identifiers(layout.columns().stream().map(Column::name).toList()),
            lineage,
            LocatedRows.open(some, io.files(), duckDb, closer));
  }

  private void requireAllRows(List<FileScanTask> entries, List<DataFile> files) {
    long stored = entries.stream().mapToLong(entry -> entry.file().recordCount()).sum();
    long rows = files.stream().mapToLong(DataFile::recordCount).sum();
    if (rows > stored
        || (rows < stored && entries.stream().allMatch(entry -> entry.deletes().isEmpty()))) {
      throw new LoadException(
          ErrorCode.COUNT_MISMATCH,
          "files of table %s have %s by its manifests, and gave %s, so they stay as they are; put damaged ones back from a backup"
              .formatted(name, Texts.count(stored, "row"), rows));
    }
  }
}
