package dev.waybill.ducklake.metadata;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.files.table.TableField;
import java.util.List;

/** What a lake knows of a row beside its values and its {@link TableField#ROW_ID}. */
public final class SystemFields {
  /** The snapshot that added the row or, in a delete file, deleted it. */
  public static final TableField ADDED = field("_ducklake_internal_snapshot_id", 2147483539L);

  /** The snapshot that ended an inlined row, or a row's whole file. No file stores it. */
  public static final TableField REMOVED = field("_ducklake_internal_end_snapshot", 2147483538L);

  private SystemFields() {}

  private static TableField field(String name, long id) {
    return new TableField(Column.of(name, DataType.BIGINT), id, List.of(name), null, List.of());
  }

  public static boolean hasId(long id) {
    return id >= requireNonNull(REMOVED.id());
  }
}
