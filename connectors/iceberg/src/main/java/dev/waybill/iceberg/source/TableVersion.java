package dev.waybill.iceberg.source;

import static dev.waybill.api.Texts.quote;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.type.Column;
import dev.waybill.files.table.SnapshotChoice;
import dev.waybill.files.table.TableField;
import dev.waybill.iceberg.io.StoreIo;
import dev.waybill.iceberg.schema.IcebergTypes;
import dev.waybill.iceberg.schema.IcebergValues;
import dev.waybill.iceberg.schema.TableFeatures;
import dev.waybill.sql.DuckDb;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** A table at the snapshot that is read, with the columns that it had then. */
public final class TableVersion {
  private final TableName name;
  private final BaseTable table;
  private final @Nullable Snapshot snapshot;
  private final Schema schema;
  private final @Nullable NameMapping oldNames;
  private final FormerNames formerNames;

  private TableVersion(
      TableName name, BaseTable table, @Nullable Snapshot snapshot, Schema schema) {
    this.name = name;
    this.table = table;
    this.snapshot = snapshot;
    this.schema = schema;
    TableFeatures.requireKnown(table, schema, name);
    TableFeatures.requireReadable(schema, name);
    // The library takes such manifests to be of the first spec, and would misread their partitions.
    if (snapshot != null
        && snapshot.manifestListLocation() == null
        && !table.specs().keySet().equals(Set.of(0))) {
      throw TableFeatures.refusal(
          name, "has changed its partitioning, and its snapshot has no manifest list to tell how");
    }
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    oldNames = mapping == null ? null : NameMappingParser.fromJson(mapping);
    formerNames = new FormerNames(table);
  }

  /** The table as it is, read with the columns that a load is giving it. */
  public static TableVersion current(TableName name, BaseTable table, Schema schema) {
    return new TableVersion(name, table, table.currentSnapshot(), schema);
  }

  /** The table at what {@code --at} names, or as it is. */
  static TableVersion at(
      TableName name, BaseTable table, @Nullable String at, LoadContext context) {
    if (at == null) {
      return current(name, table, table.schema());
    }
    Snapshot snapshot = find(name, table, at, context);
    SnapshotRef ref = table.refs().get(at);
    return new TableVersion(
        name,
        table,
        snapshot,
        ref != null && ref.isBranch()
            ? table.schema()
            : SnapshotUtil.schemaFor(table, snapshot.snapshotId()));
  }

  private static Snapshot find(TableName name, BaseTable table, String at, LoadContext context) {
    if (table.refs().containsKey(at)) {
      return table.snapshot(at);
    }
    SnapshotChoice parsed =
        at.matches("[\\p{L}_].*") ? null : SnapshotChoice.parse(at, DuckDb.of(context));
    Long id =
        parsed instanceof SnapshotChoice.Timed timed
            ? SnapshotUtil.nullableSnapshotIdAsOfTime(table, timed.time().toEpochMilli())
            : parsed instanceof SnapshotChoice.Numbered numbered ? (Long) numbered.number() : null;
    Snapshot found = id == null ? null : table.snapshot(id);
    if (found != null) {
      return found;
    }
    Snapshot latest = table.currentSnapshot();
    throw new LoadException(
        ErrorCode.SOURCE_NOT_FOUND,
        "table %s has no snapshot at %s (%s); give a snapshot's id, a branch, a tag or a time"
            .formatted(
                name,
                quote(at),
                latest == null
                    ? "it has none"
                    : "the oldest is of %s, and the latest is %s"
                        .formatted(
                            Instant.ofEpochMilli(
                                SnapshotUtil.oldestAncestor(table).timestampMillis()),
                            latest.snapshotId())));
  }

  TableName name() {
    return name;
  }

  BaseTable table() {
    return table;
  }

  /** Null if the table has never had one. */
  @Nullable Snapshot snapshot() {
    return snapshot;
  }

  Schema schema() {
    return schema;
  }

  StoreIo io() {
    return StoreIo.of(table);
  }

  List<Column> columns() {
    return schema.columns().stream().map(IcebergTypes::column).toList();
  }

  /** A name that leaves a file without field ids in doubt; null if there is none. */
  @Nullable String ambiguousName() {
    return oldNames == null ? formerNames.reused() : null;
  }

  /** How a column is found in data files, some of which may be older than the table's ids. */
  TableField inFiles(NestedField field) {
    MappedField mapped = oldNames == null ? null : oldNames.find(field.fieldId());
    Object initial = field.type().isPrimitiveType() ? field.initialDefault() : null;
    return new TableField(
        IcebergTypes.column(field),
        (long) field.fieldId(),
        oldNames == null
            ? formerNames.of(field)
            : mapped == null ? List.of() : List.copyOf(mapped.names()),
        initial == null ? null : IcebergValues.format(initial, field.type()),
        IcebergTypes.members(field.type()).stream().map(this::inFiles).toList());
  }
}
