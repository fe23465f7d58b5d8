package dev.waybill.ducklake;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.api.type.Column;
import dev.waybill.files.table.TableField;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table at one snapshot, or one that is yet to be created.
 *
 * @param id {@link #NEW} until a commit gives it one
 * @param name with its schema
 * @param folder the whole path of its files, ending in a slash
 */
record LakeTable(
    long id,
    String uuid,
    TableName name,
    String folder,
    List<Field> fields,
    @Nullable String comment,
    Partitioning partitioning)
    implements Serializable {
  static final long NEW = -1;

  boolean isNew() {
    return id == NEW;
  }

  String schema() {
    return requireNonNull(name.schema());
  }

  LakeTable withFields(List<Field> newFields) {
    return new LakeTable(id, uuid, name, folder, newFields, comment, partitioning);
  }

  List<Column> columns() {
    return fields.stream().map(Field::column).toList();
  }

  /** The columns as they are found in files that have no name mapping. */
  List<TableField> fileFields() {
    return fields.stream().map(field -> field.inFiles(null)).toList();
  }

  Field field(String column) {
    return requireNonNull(Field.find(fields, column));
  }

  /** The fields that hold plain values, which are those with statistics. */
  List<Field> leaves() {
    return fields.stream().flatMap(Field::all).filter(field -> field.children().isEmpty()).toList();
  }
}
