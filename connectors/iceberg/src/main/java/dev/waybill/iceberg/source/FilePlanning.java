package dev.waybill.iceberg.source;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.files.format.parquet.LocalSplit;
import dev.waybill.files.format.parquet.ParquetFile;
import dev.waybill.files.table.DataFile;
import dev.waybill.files.table.ParquetTable;
import dev.waybill.files.table.StoredField;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.iceberg.schema.IcebergValues;
import dev.waybill.iceberg.schema.TableFeatures;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot's manifests, and describes the data files that may hold wanted rows. */
public final class FilePlanning {
  /**
   * The chosen files.
   *
   * @param entries what the manifests say of each of the table's files, in their order
   */
  public record Chosen(ParquetTable table, List<FileScanTask> entries) {}

  private final TableVersion version;
  private final DuckDb duckDb;
  private final EqualityDeletes equalities;

  public FilePlanning(TableVersion version, DuckDb duckDb) {
    this.version = version;
    this.duckDb = duckDb;
    equalities = new EqualityDeletes(version);
  }

  public Chosen plan(List<ColumnPredicate> comparisons) {
    List<FileScanTask> tasks = tasks(comparisons);
    BitSet ruledOut = new BitSet();
    for (ColumnPredicate comparison : comparisons) {
      NestedField field = version.schema().asStruct().field(comparison.column().name());
      ruledOut.or(
          comparison.ruledOut(tasks.stream().map(task -> bounds(task, field)).toList(), duckDb));
    }
    List<FileScanTask> wanted =
        IntStream.range(0, tasks.size())
            .filter(i -> !ruledOut.get(i))
            .mapToObj(tasks::get)
            .toList();
    wanted.forEach(this::noteDeletes);
    String ambiguous = version.ambiguousName();
    if (ambiguous != null) {
      wanted.forEach(task -> requireFieldIds(task.file().location(), ambiguous));
    }
    Map<String, NestedField> columns = new HashMap<>(equalities.columns());
    version.schema().columns().forEach(field -> columns.put(field.name(), field));
    Snapshot snapshot = version.snapshot();
    ParquetTable table =
        new ParquetTable(
            version.schema().columns().stream().map(version::inFiles).toList(),
            wanted.stream().map(task -> describe(task, columns)).toList(),
            equalities.isEmpty() ? null : equalities,
            version.table().properties().get(TableProperties.COMMENT),
            snapshot == null
                ? List.of()
                : List.of(
                    "snapshot %s of table %s: %s of %s"
                        .formatted(
                            snapshot.snapshotId(),
                            version.name(),
                            wanted.size(),
                            Texts.count(tasks.size(), "file"))));
    return new Chosen(table, wanted);
  }

  /** Oldest first, with statistics of the compared columns alone. */
  private List<FileScanTask> tasks(List<ColumnPredicate> comparisons) {
    Snapshot snapshot = version.snapshot();
    if (snapshot == null) {
      return List.of();
    }
    TableScan scan = version.table().newScan();
    if (version.schema().schemaId() != version.table().schema().schemaId()
        || !snapshot.equals(version.table().currentSnapshot())) {
      scan = scan.useSnapshot(snapshot.snapshotId());
    }
    Schema scanned = scan.schema();
    List<String> compared =
        comparisons.stream()
            .map(
                comparison ->
                    scanned.findColumnName(
                        version.schema().asStruct().field(comparison.column().name()).fieldId()))
            .filter(Objects::nonNull)
            .toList();
    List<FileScanTask> tasks = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned =
        (compared.isEmpty() ? scan : scan.includeColumnStats(compared)).planFiles()) {
      for (FileScanTask task : planned) {
        duckDb.context().cancellation().throwIfCancelled();
        tasks.add(task);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    tasks.sort(
        Comparator.<FileScanTask>comparingLong(
                task -> requireNonNullElse(task.file().dataSequenceNumber(), 0L))
            .thenComparing(task -> requireNonNullElse(task.file().pos(), 0L))
            .thenComparing(task -> task.file().location()));
    return tasks;
  }

  private void noteDeletes(FileScanTask task) {
    requireParquet(task.file());
    for (DeleteFile deletes : task.deletes()) {
      if (deletes.format() != FileFormat.PUFFIN) {
        requireParquet(deletes);
      }
      if (deletes.content() == FileContent.EQUALITY_DELETES) {
        equalities.add(deletes);
      }
    }
  }

  private void requireFieldIds(String location, String ambiguous) {
    StoreIo io = version.io();
    try (LocalSplit footer =
        ParquetFile.of(io.files().file(io.resolve(location)), duckDb.context()).withoutRows()) {
      if (StoredField.read(footer.local(), location, duckDb).stream()
          .allMatch(column -> column.id() == null)) {
        throw new LoadException(
            ErrorCode.COLUMN_MISMATCH,
            "the file %s of table %s has no field ids, and the name %s has meant two columns; say which it is with the table property schema.name-mapping.default"
                .formatted(Texts.printable(location), version.name(), Texts.quote(ambiguous)));
      }
    }
  }

  private void requireParquet(ContentFile<?> file) {
    if (file.format() != FileFormat.PARQUET) {
      throw TableFeatures.refusal(
          version.name(),
          "has the %s file %s, and Waybill reads only Parquet"
              .formatted(file.format(), Texts.printable(file.location())));
    }
  }

  private DataFile describe(FileScanTask task, Map<String, NestedField> columns) {
    Map<String, @Nullable String> constants = new HashMap<>();
    columns.forEach(
        (name, field) -> {
          int key = identityKey(task, field);
          if (key >= 0) {
            constants.put(name, partitionValue(task, key, field));
          }
        });
    List<DeleteFile> positions =
        task.deletes().stream()
            .filter(file -> file.content() == FileContent.POSITION_DELETES)
            .toList();
    return new DataFile(
        version.io().resolve(task.file().location()),
        task.file().fileSizeInBytes(),
        task.file().recordCount(),
        constants,
        positions.isEmpty()
            ? null
            : new PositionDeletes(
                task.file().location(),
                positions,
                positions.stream().map(file -> version.io().resolve(file.location())).toList()),
        positions.size() == task.deletes().size() ? null : equalities.scopeOf(task.file()));
  }

  /** The partition key that is the column itself, which the file need not hold; or -1. */
  private static int identityKey(FileScanTask task, NestedField field) {
    List<PartitionField> keys = task.spec().fields();
    for (int i = 0; i < keys.size(); i++) {
      if (keys.get(i).sourceId() == field.fieldId() && keys.get(i).transform().isIdentity()) {
        return i;
      }
    }
    return -1;
  }

  private static @Nullable String partitionValue(FileScanTask task, int key, NestedField field) {
    Object value = task.file().partition().get(key, Object.class);
    return value == null ? null : IcebergValues.format(value, field.type());
  }

  private static ColumnPredicate.Bounds bounds(FileScanTask task, NestedField field) {
    int key = identityKey(task, field);
    if (key >= 0) {
      return ColumnPredicate.Bounds.exactly(partitionValue(task, key, field));
    }
    ContentFile<?> file = task.file();
    Long nulls = stated(file.nullValueCounts(), field);
    return new ColumnPredicate.Bounds(
        bound(stated(file.lowerBounds(), field), field.type()),
        bound(stated(file.upperBounds(), field), field.type()),
        nulls == null || nulls > 0,
        nulls == null || nulls < file.recordCount());
  }

  private static <T> @Nullable T stated(@Nullable Map<Integer, T> statistics, NestedField field) {
    return statistics == null ? null : statistics.get(field.fieldId());
  }

  private static @Nullable String bound(@Nullable ByteBuffer bytes, Type type) {
    // Writers disagree on the order of UUIDs.
    if (bytes == null || type.typeId() == Type.TypeID.UUID) {
      return null;
    }
    // A timestamp may have been a date when the file was written.
    if (type.typeId() == Type.TypeID.TIMESTAMP && bytes.remaining() < Long.BYTES) {
      return null;
    }
    try {
      return IcebergValues.format(Conversions.fromByteBuffer(type, bytes), type);
    } catch (UncheckedIOException | DateTimeException e) {
      // Text that was cut inside a character, or a time that there is not.
      return null;
    }
  }
}
