package dev.waybill.files.table;

import static dev.waybill.api.type.UniqueNames.fold;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDbSql;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table, or a member of one, and how to find it in a file: by its id if both have
 * ids, else by its stored names.
 *
 * @param id its Parquet field id; null to go by names in any file
 * @param storedNames what files call it; null to go by its position
 * @param initial its value where a file lacks it, as text that DuckDB casts to its type
 * @param children one for each member of its type
 */
public record TableField(
    Column column,
    @Nullable Long id,
    @Nullable List<String> storedNames,
    @Nullable String initial,
    List<TableField> children)
    implements Serializable {
  /**
   * A row's id, which stays when the row is rewritten, as in DuckLake and Iceberg. In a file that
   * does not store it, it counts up from {@link DataFile#firstRowId}.
   */
  public static final TableField ROW_ID =
      new TableField(
          Column.of("_ducklake_internal_row_id", DataType.BIGINT),
          2147483540L,
          List.of("_ducklake_internal_row_id"),
          null,
          List.of());

  public String name() {
    return column.name();
  }

  public DataType type() {
    return column.type();
  }

  /** Whether a file's column may be this one, whatever its position. */
  public boolean mayBe(String storedName, @Nullable Long storedId) {
    if (id != null && storedId != null) {
      return id.equals(storedId);
    }
    return storedNames == null
        || storedNames.stream().anyMatch(name -> fold(name).equals(fold(storedName)));
  }

  String cast(String value) {
    return "CAST(%s AS %s)".formatted(value, DuckDbSql.type(type()));
  }

  /** A column of a file that was written in its very type, so that members go by position. */
  public static TableField named(Column column) {
    return found(column, List.of(column.name()));
  }

  private static TableField found(Column column, @Nullable List<String> storedNames) {
    return new TableField(
        column,
        null,
        storedNames,
        null,
        column.type().members().stream().map(member -> found(member, null)).toList());
  }
}
