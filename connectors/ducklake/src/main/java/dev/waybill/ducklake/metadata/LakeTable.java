package dev.waybill.ducklake.metadata;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.type.Column;
import dev.waybill.files.table.TableField;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table at one snapshot, or one that is yet to be created.
 *
 * @param id {@link #NEW} until a commit gives it one
 * @param name with its schema
 * @param folder the whole path of its files, ending in a slash
 */
public record LakeTable(
    long id,
    String uuid,
    TableName name,
    String folder,
    List<LakeField> fields,
    @Nullable String comment,
    Partitioning partitioning)
    implements Serializable {
  public static final long NEW = -1;

  public boolean isNew() {
    return id == NEW;
  }

  public String schema() {
    return requireNonNull(name.schema());
  }

  public LakeTable withFields(List<LakeField> newFields) {
    return new LakeTable(id, uuid, name, folder, newFields, comment, partitioning);
  }

  public List<Column> columns() {
    return fields.stream().map(LakeField::column).toList();
  }

  /** The columns as they are found in files that have no name mapping. */
  public List<TableField> fileFields() {
    return fields.stream().map(field -> field.inFiles(null)).toList();
  }

  /** The same, and then each row's id. */
  public List<TableField> fileFieldsWithRowId() {
    return Stream.concat(fileFields().stream(), Stream.of(TableField.ROW_ID)).toList();
  }

  public LakeField field(String column) {
    return requireNonNull(LakeField.find(fields, column));
  }

  /** The fields that hold plain values, which are those with statistics. */
  public List<LakeField> leaves() {
    return fields.stream()
        .flatMap(LakeField::all)
        .filter(field -> field.children().isEmpty())
        .toList();
  }

  public LakeTable withPartitioning(Partitioning other) {
    return new LakeTable(id, uuid, name, folder, fields, comment, other);
  }

  public boolean isPartitioned() {
    return !partitioning.keys().isEmpty();
  }

  /** Refuses a table for whose files no partition values could be given. */
  public void requireComputablePartitions() {
    if (!partitioning.isComputable(fields)) {
      throw new LoadException(
          ErrorCode.UNSUPPORTED_TYPE,
          "table %s is partitioned by a key that Waybill cannot compute; choose other keys with waybill lake partition"
              .formatted(name));
    }
  }
}
