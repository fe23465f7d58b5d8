package dev.waybill.files.format.parquet;

import dev.waybill.api.LoadException;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.type.Column;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.ColumnPredicate;
import dev.waybill.sql.analysis.ColumnPredicates;
import java.util.BitSet;
import java.util.List;

/**
 * Finds the row groups whose least and greatest values rule out {@code --where}. The engine still
 * applies the whole condition, so in doubt a row group is kept.
 */
final class RowGroupPruning {
  /** A bound that is no valid text is shown with escapes, and says nothing. */
  private static final String RULED_OUT =
      """
      SELECT row_group_id FROM (
          SELECT row_group_id, TRY_CAST(stats_min_value AS %1$s) AS low,
            TRY_CAST(stats_max_value AS %1$s) AS high
          FROM parquet_metadata(%2$s)
          WHERE column_id = %3$s AND NOT contains(stats_min_value || stats_max_value, '\\x'))
      WHERE low <= high AND CASE WHEN %4$s THEN 0 ELSE 1 END = 1
      """;

  private final List<ColumnPredicate> tests;
  private final DuckDb duckDb;

  /**
   * @param columns the table's
   */
  RowGroupPruning(ReadRequest request, List<Column> columns, DuckDb duckDb) {
    this.duckDb = duckDb;
    // Old writers ordered the bytes of a UUID as signed.
    tests =
        ColumnPredicates.of(request, null, columns, duckDb).stream()
            .filter(test -> test.column().type().kind() != TypeKind.UUID)
            .toList();
  }

  /**
   * @param own the file's columns, which have no say where they are converted to another type
   */
  BitSet ruledOut(ParquetFile file, ParquetScan own) {
    BitSet groups = new BitSet();
    List<ColumnPredicate> applying =
        tests.stream().filter(test -> own.storedAs(test.column()) >= 0).toList();
    if (applying.isEmpty()) {
      return groups;
    }
    try (LocalSplit statistics = file.statistics()) {
      for (ColumnPredicate test : applying) {
        String sql =
            RULED_OUT.formatted(
                DuckDbSql.type(test.column().type()),
                DuckDbSql.fileLiteral(statistics.local()),
                file.footer().firstLeaf(own.storedAs(test.column())),
                test.possible());
        try {
          duckDb.query(sql, row -> row.getInt(1)).forEach(groups::set);
        } catch (LoadException e) {
          // The engine reports what is wrong with the condition.
          duckDb.context().cancellation().throwIfCancelled();
        }
      }
    }
    return groups;
  }
}
