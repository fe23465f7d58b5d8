package dev.waybill.iceberg;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.StreamSupport;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Writes and reads rows with Iceberg's own library. */
final class Rows {
  private Rows() {}

  static Record of(Schema schema, @Nullable Object... values) {
    return of(schema.asStruct(), values);
  }

  static Record of(Types.StructType type, @Nullable Object... values) {
    Record row = GenericRecord.create(type);
    for (int i = 0; i < values.length; i++) {
      row.set(i, values[i]);
    }
    return row;
  }

  static List<Record> read(Table table, Expression filter) {
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).where(filter).build()) {
      return StreamSupport.stream(rows.spliterator(), false).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<FileScanTask> files(Table table, Expression filter) {
    try (CloseableIterable<FileScanTask> tasks =
        table.newScan().includeColumnStats().filter(filter).planFiles()) {
      return StreamSupport.stream(tasks.spliterator(), false).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static PartitionKey partition(Table table, Record row) {
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
    return key;
  }

  private static OutputFile newFile(Table table) {
    return table.io().newOutputFile(table.location() + "/data/" + UUID.randomUUID() + ".parquet");
  }

  /** Commits one file of rows, all of one partition. */
  static DataFile append(Table table, Record... rows) {
    return append(
        table,
        table.schema(),
        table.spec().isPartitioned() ? partition(table, rows[0]) : null,
        List.of(rows));
  }

  static DataFile append(
      Table table, Schema stored, @Nullable StructLike partition, List<Record> rows) {
    try {
      DataWriter<Record> writer =
          Parquet.writeData(newFile(table))
              .schema(stored)
              .createWriterFunc(GenericParquetWriter::create)
              .withSpec(table.spec())
              .withPartition(partition)
              .build();
      try (writer) {
        rows.forEach(writer::write);
      }
      table.newAppend().appendFile(writer.toDataFile()).commit();
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Commits a position delete file or, from format version 3 on, a deletion vector. */
  static void deleteAt(Table table, DataFile file, long... positions) throws IOException {
    PartitionSpec spec = requireNonNull(table.specs().get(file.specId()));
    StructLike partition = spec.isPartitioned() ? file.partition() : null;
    if (TableUtil.formatVersion(table) >= 3) {
      BaseDVFileWriter vector =
          new BaseDVFileWriter(
              OutputFileFactory.builderFor(table, 1, 1).format(FileFormat.PUFFIN).build(),
              path -> null);
      try (vector) {
        Arrays.stream(positions)
            .forEach(position -> vector.delete(file.location(), position, spec, partition));
      }
      table.newRowDelta().addDeletes(vector.result().deleteFiles().get(0)).commit();
      return;
    }
    PositionDeleteWriter<Record> writer =
        Parquet.writeDeletes(newFile(table))
            .withSpec(spec)
            .withPartition(partition)
            .buildPositionWriter();
    try (writer) {
      Arrays.stream(positions)
          .forEach(
              position ->
                  writer.write(PositionDelete.<Record>create().set(file.location(), position)));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  /** Commits an equality delete file, whose key is every plain field of a schema. */
  static void deleteEqual(Table table, @Nullable StructLike partition, Schema key, Record... rows)
      throws IOException {
    EqualityDeleteWriter<Record> writer =
        Parquet.writeDeletes(newFile(table))
            .createWriterFunc(GenericParquetWriter::create)
            .rowSchema(key)
            .withSpec(table.spec())
            .withPartition(partition)
            .equalityFieldIds(
                TypeUtil.indexById(key.asStruct()).values().stream()
                    .filter(field -> field.type().isPrimitiveType())
                    .map(NestedField::fieldId)
                    .toList())
            .buildEqualityWriter();
    try (writer) {
      Arrays.stream(rows).forEach(writer::write);
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }
}
