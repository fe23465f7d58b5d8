package dev.waybill.files.format.parquet;

import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.files.format.InputFile;
import dev.waybill.sql.DuckDb;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds how wide the rows of Parquet files are once they are decoded. */
public final class RowWidth {
  /** Values in a dictionary of this size are too short to matter. */
  private static final int SMALL_DICTIONARY = 4096;

  private static final int ROWS_AVERAGED = 1024;

  /**
   * For each stored column: its bytes per row in its widest row group, and whether an encoding may
   * hide far more. It may if it takes few bytes per row, or if the least and greatest value are not
   * both stated and short.
   */
  private static final String FROM_FOOTERS =
      """
      SELECT column_id,
        max(greatest(total_uncompressed_size, 4 * num_values) // row_group_num_rows),
        bool_or(type LIKE '%%BYTE_ARRAY' AND regexp_matches(encodings, 'DICTIONARY|DELTA_BYTE')
          AND (encodings LIKE '%%DELTA_BYTE%%' OR total_uncompressed_size - total_compressed_size
            + coalesce(data_page_offset - dictionary_page_offset, total_compressed_size) > %s)
          AND (total_uncompressed_size < 16 * num_values OR NOT coalesce(
            strlen(stats_min_value) < 256 AND strlen(stats_max_value) < 256
              AND max_is_exact IS NOT false, false)))
      FROM parquet_metadata(%s) WHERE row_group_num_rows > 0 GROUP BY column_id
      """;

  private record Leaf(int index, long bytes, boolean mayHide) {}

  private RowWidth() {}

  /** For local files of one schema, which has columns of these types. */
  public static long of(List<InputFile> files, List<Column> columns, DuckDb duckDb) {
    return of(ParquetFiles.of(files), ParquetColumn.read(files.get(0), duckDb), columns, duckDb);
  }

  static long of(
      ParquetFiles files, List<ParquetColumn> stored, List<Column> columns, DuckDb duckDb) {
    List<Integer> columnOfLeaf = new ArrayList<>();
    for (int i = 0; i < stored.size(); i++) {
      columnOfLeaf.addAll(Collections.nCopies(stored.get(i).leaves(), i));
    }
    long stated = 0;
    Set<String> lengths = new LinkedHashSet<>();
    for (Leaf leaf :
        duckDb.query(
            FROM_FOOTERS.formatted(SMALL_DICTIONARY, files.list()),
            row -> new Leaf(row.getInt(1), row.getLong(2), row.getBoolean(3)))) {
      stated += leaf.bytes();
      int column = columnOfLeaf.get(leaf.index());
      if (leaf.mayHide()) {
        boolean blob = columns.get(column).type().kind() == TypeKind.BLOB;
        lengths.add(
            "coalesce(%s, 0)"
                .formatted(
                    (blob ? "octet_length(c%s)" : "strlen(CAST(c%s AS VARCHAR))")
                        .formatted(column)));
      }
    }
    if (lengths.isEmpty()) {
      return stated;
    }
    return stated
        + duckDb.queryLong(
            "SELECT CAST(max(bytes) AS BIGINT) FROM (SELECT avg(list_sum([%s])) AS bytes FROM %s GROUP BY file_index, file_row_number // %s)"
                .formatted(
                    String.join(", ", lengths), files.table(stored.size(), false), ROWS_AVERAGED));
  }
}
