package dev.waybill.files.table;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file of a table. It is plain data, and any of a table's files can be read without the
 * others.
 *
 * @param path a local path, or a URL without settings; neither is percent-encoded
 * @param rows how many it stores, deleted ones too; null if the table does not say
 * @param constants by the name of a column, its value in all rows, as text that DuckDB casts to its
 *     type, or null for NULL
 * @param deletedValues what the table's {@link ValueDeletes} need to know of this file
 * @param mappedFields by the name of a column, how to find it in this file, if that is not as in
 *     the table's other files
 * @param firstRowId the {@link TableField#ROW_ID} of its first row, if the table gives rows ids
 * @param cutoff set if only some of its rows belong to the version that is read
 */
public record DataFile(
    String path,
    long bytes,
    @Nullable Long rows,
    Map<String, @Nullable String> constants,
    @Nullable DeletedPositions deletedPositions,
    @Nullable Serializable deletedValues,
    Map<String, TableField> mappedFields,
    @Nullable Long firstRowId,
    @Nullable Cutoff cutoff)
    implements Serializable {
  /** In a file that spans versions, a column says which version added each row. */
  public record Cutoff(String column, long version) implements Serializable {
    /** The condition for the rows of {@link FileSql#parquet} that the version has. */
    public String condition(List<StoredField> layout) {
      int index = StoredField.indexOf(layout, column);
      return index < 0 ? "true" : FileSql.column(index) + " <= " + version;
    }
  }

  /** A file of one version, whose columns are found as the table's fields say. */
  public DataFile(
      String path,
      long bytes,
      @Nullable Long rows,
      Map<String, @Nullable String> constants,
      @Nullable DeletedPositions deletedPositions,
      @Nullable Serializable deletedValues) {
    this(path, bytes, rows, constants, deletedPositions, deletedValues, Map.of(), null, null);
  }

  /** Whether all rows that it stores belong to the table. */
  boolean isWhole() {
    return deletedPositions == null && deletedValues == null && cutoff == null;
  }

  /** How many of its rows belong to the table, if that is known without reading anything. */
  OptionalLong liveRows() {
    OptionalLong deleted = deletedPositions == null ? OptionalLong.of(0) : deletedPositions.count();
    return rows == null || deleted.isEmpty() || deletedValues != null || cutoff != null
        ? OptionalLong.empty()
        : OptionalLong.of(rows - deleted.getAsLong());
  }

  public DataFile withFirstRowId(@Nullable Long id) {
    return new DataFile(
        path, bytes, rows, constants, deletedPositions, deletedValues, mappedFields, id, cutoff);
  }
}
