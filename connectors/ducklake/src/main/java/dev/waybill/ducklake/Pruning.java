package dev.waybill.ducklake;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadException;
import dev.waybill.api.type.DataType;
import dev.waybill.engine.duckdb.DuckDb;
import dev.waybill.engine.duckdb.DuckDbSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Leaves out the files whose statistics show that they hold no wanted row. */
final class Pruning {
  private Pruning() {}

  /** Floats may hold NaN, and other writers keep bytes and 128-bit bounds in several spellings. */
  static boolean works(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN,
          TINYINT,
          SMALLINT,
          INTEGER,
          BIGINT,
          UTINYINT,
          USMALLINT,
          UINTEGER,
          UBIGINT,
          DECIMAL,
          VARCHAR,
          UUID,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMPTZ ->
          true;
      default -> false;
    };
  }

  /**
   * A file's statistics never change, so they are read apart from its snapshot.
   *
   * @param keepsNulls whether rows with a NULL in a compared column are wanted too
   */
  static TableData apply(
      TableData data,
      List<Comparisons.Comparison> comparisons,
      boolean keepsNulls,
      CatalogAddress address,
      DuckDb duckDb) {
    List<Comparisons.Comparison> usable =
        comparisons.stream().filter(each -> works(each.field().type())).toList();
    if (usable.isEmpty() || data.files().isEmpty()) {
      return data;
    }
    Set<Long> ids = data.files().stream().map(TableData.DataFile::id).collect(Collectors.toSet());
    Map<Long, List<String>> stats = new HashMap<>();
    address.read(
        catalog -> {
          catalog.forEach(
              row -> {
                Long nulls = Catalog.optionalLong(row, 6);
                if (ids.contains(row.getLong(2))
                    && (!keepsNulls || (nulls != null && nulls == 0))) {
                  stats
                      .computeIfAbsent(row.getLong(1), column -> new ArrayList<>())
                      .add(
                          Dialect.DUCKDB.fill(
                              "(?, ?, ?, ?)",
                              row.getLong(2),
                              row.getString(3),
                              row.getString(4),
                              Catalog.optionalLong(row, 5)));
                }
              },
              "SELECT column_id, data_file_id, min_value, max_value, value_count, null_count FROM ducklake_file_column_stats WHERE table_id = ? AND column_id IN (?)",
              data.table().id(),
              usable.stream().map(each -> each.field().id()).toList());
          return stats;
        });
    Set<Long> ruledOut = new HashSet<>();
    usable.stream()
        .filter(each -> stats.containsKey(each.field().id()))
        .forEach(
            each ->
                ruledOut.addAll(
                    ruledOut(each, requireNonNull(stats.get(each.field().id())), duckDb)));
    return data.only(file -> !ruledOut.contains(file.id()));
  }

  private static List<Long> ruledOut(
      Comparisons.Comparison comparison, List<String> stats, DuckDb duckDb) {
    String possible =
        comparison.operator().equals("=")
            ? "least <= %1$s AND greatest >= %1$s".formatted(comparison.constant())
            : (comparison.operator().startsWith("<") ? "least " : "greatest ")
                + comparison.operator()
                + " "
                + comparison.constant();
    try {
      return duckDb.query(
          "SELECT id FROM (SELECT id, n, TRY_CAST(low AS %1$s) AS least, TRY_CAST(high AS %1$s) AS greatest FROM (VALUES %2$s) AS stats(id, low, high, n)) WHERE n = 0 OR NOT (%3$s)"
              .formatted(
                  DuckDbSql.type(comparison.field().type()), String.join(", ", stats), possible),
          row -> row.getLong(1));
    } catch (LoadException e) {
      // The query itself will say what is wrong with its constant.
      return List.of();
    }
  }
}
