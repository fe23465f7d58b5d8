package dev.waybill.iceberg.target;

import static dev.waybill.iceberg.target.FileChanges.ownDeletes;
import static dev.waybill.sql.DuckDbSql.literal;
import static java.util.Objects.requireNonNull;

import dev.waybill.files.disk.Disk;
import dev.waybill.files.table.DeletedPositions;
import dev.waybill.files.table.FileSql;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.TableField;
import dev.waybill.files.table.TableStore;
import dev.waybill.files.write.ParquetLayout;
import dev.waybill.files.write.WrittenFile;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.iceberg.source.FilePlanning;
import dev.waybill.iceberg.source.PositionDeletes;
import dev.waybill.kit.file.table.Placement;
import dev.waybill.kit.file.table.StagedFile;
import dev.waybill.kit.file.table.StoredRows;
import dev.waybill.sql.DuckDb;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Conversions;

/**
 * Deletes rows as the table's format version has it: by deletion vectors in 3, by position delete
 * files in 2, and by rewriting files in 1 or where the table asks for copy-on-write. A data file's
 * new deletes include those that it had, and take their place.
 */
record IcebergStoredRows(
    BaseTable iceberg,
    FilePlanning.Chosen files,
    IcebergLayout layout,
    Placement placement,
    FileChanges changes)
    implements StoredRows {

  @Override
  public ParquetTable table() {
    return files.table();
  }

  @Override
  public TableStore store() {
    return StoreIo.of(iceberg).files();
  }

  @Override
  public List<StagedFile> rewrite(String query, Path path, DuckDb connection) {
    return layout.write(query, path, connection);
  }

  @Override
  public boolean deletesByPosition() {
    return TableUtil.formatVersion(iceberg) >= 2
        && !RowLevelOperationMode.COPY_ON_WRITE
            .modeName()
            .equalsIgnoreCase(iceberg.properties().get(TableProperties.MERGE_MODE));
  }

  @Override
  public void removeFiles(List<Integer> indexes) {
    indexes.forEach(index -> changes.remove(files.entries().get(index)));
  }

  @Override
  public void deletePositions(String positions, DuckDb connection) {
    List<Integer> touched =
        connection.query(
            "SELECT DISTINCT file FROM %s ORDER BY 1".formatted(positions), row -> row.getInt(1));
    IntFunction<String> deleted =
        index -> "SELECT pos FROM %s WHERE file = %s".formatted(positions, index);
    if (TableUtil.formatVersion(iceberg) >= 3) {
      writeVectors(touched, deleted, connection);
    } else {
      touched.forEach(index -> writeDeleteFile(index, deleted.apply(index), connection));
    }
  }

  /**
   * Makes these a data file's deletes, or removes the file if they leave it no row.
   *
   * @return whether the snapshot will list them
   */
  private boolean replaceDeletes(FileScanTask entry, DeleteFile deletes) {
    changes.removedDeletes.addAll(ownDeletes(entry));
    if (deletes.recordCount() == entry.file().recordCount()) {
      changes.removedFiles.add(entry.file());
      return false;
    }
    changes.addedDeletes.add(deletes);
    return true;
  }

  private void writeDeleteFile(int index, String deleted, DuckDb connection) {
    FileScanTask entry = files.entries().get(index);
    DataFile data = entry.file();
    List<String> positions = new ArrayList<>(List.of(deleted));
    for (DeleteFile earlier : ownDeletes(entry)) {
      String path = StoreIo.of(iceberg).resolve(earlier.location());
      positions.add(PositionDeletes.query(store().verifiedParquet(path), data.location()));
    }
    List<TableField> fields =
        Stream.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS)
            .map(IcebergLayout::numbered)
            .toList();
    WrittenFile written =
        layout
            .writer(connection)
            .writeOne(
                "SELECT DISTINCT %s AS file_path, pos FROM (%s) ORDER BY pos"
                    .formatted(literal(data.location()), FileSql.union(positions)),
                ParquetLayout.of(fields, List.of()),
                placement.newPath());
    // Readers that predate referenced_data_file find the data file by these bounds.
    Map<Integer, ByteBuffer> bounds =
        Map.of(
            MetadataColumns.DELETE_FILE_PATH.fieldId(),
            Conversions.toByteBuffer(MetadataColumns.DELETE_FILE_PATH.type(), data.location()));
    DeleteFile deletes =
        FileMetadata.deleteFileBuilder(entry.spec())
            .ofPositionDeletes()
            .withPath(
                layout.locationOf(
                    UUID.randomUUID() + "-deletes.parquet", entry.spec(), data.partition()))
            .withFormat(FileFormat.PARQUET)
            .withPartition(data.partition())
            .withFileSizeInBytes(written.bytes())
            .withMetrics(new Metrics(written.rows(), null, null, null, null, bounds, bounds))
            .withReferencedDataFile(data.location())
            .build();
    if (replaceDeletes(entry, deletes)) {
      changes.waiting.put(written.file(), deletes.location());
    }
  }

  /** A vector must hold all earlier position deletes, as readers ignore those once it is there. */
  private void writeVectors(List<Integer> touched, IntFunction<String> deleted, DuckDb connection) {
    OutputFileFactory names =
        OutputFileFactory.builderFor(iceberg, 0, 0)
            .format(FileFormat.PUFFIN)
            .suffix("deletes")
            .build();
    BaseDVFileWriter vectors = new BaseDVFileWriter(names, path -> null);
    Map<String, FileScanTask> entries = new HashMap<>();
    try (vectors) {
      for (int index : touched) {
        FileScanTask entry = files.entries().get(index);
        DataFile data = entry.file();
        entries.put(data.location(), entry);
        LongConsumer delete =
            position -> vectors.delete(data.location(), position, entry.spec(), data.partition());
        DeletedPositions earlier = table().files().get(index).deletedPositions();
        if (earlier != null) {
          earlier.read(store(), connection, delete);
        }
        connection.forEach(deleted.apply(index), row -> delete.accept(row.getLong(1)));
      }
    } catch (IOException e) {
      throw Disk.failure(iceberg.location(), e);
    }
    List<DeleteFile> written = vectors.result().deleteFiles();
    boolean listed = false;
    for (DeleteFile vector : written) {
      listed |= replaceDeletes(requireNonNull(entries.get(vector.referencedDataFile())), vector);
    }
    if (!listed) {
      iceberg.io().deleteFile(written.get(0).location());
    }
  }
}
