package dev.waybill.ducklake.read;

import dev.waybill.ducklake.catalog.CatalogAddress;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.TableManifest;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.analysis.ColumnPredicate;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToLongFunction;

/** Leaves out the files whose statistics show that they hold no wanted row. */
public final class StatisticsPruning {
  private StatisticsPruning() {}

  /** A file's statistics never change, so they are read apart from its snapshot. */
  public static TableManifest apply(
      TableManifest data,
      List<ColumnPredicate> comparisons,
      CatalogAddress address,
      DuckDb duckDb) {
    if (comparisons.isEmpty() || data.files().isEmpty()) {
      return data;
    }
    ToLongFunction<ColumnPredicate> columnId =
        each -> data.table().field(each.column().name()).id();
    Map<List<Long>, ColumnPredicate.Bounds> stats = new HashMap<>();
    address.read(
        catalog -> {
          catalog.forEach(
              row ->
                  stats.put(
                      List.of(row.getLong(1), row.getLong(2)),
                      new ColumnPredicate.Bounds(
                          row.getString(3),
                          row.getString(4),
                          !Objects.equals(CatalogTransaction.optionalLong(row, 6), 0L),
                          !Objects.equals(CatalogTransaction.optionalLong(row, 5), 0L))),
              "SELECT column_id, data_file_id, min_value, max_value, value_count, null_count FROM ducklake_file_column_stats WHERE table_id = ? AND column_id IN (?)",
              data.table().id(),
              comparisons.stream().map(columnId::applyAsLong).toList());
          return stats;
        });
    Set<Long> ruledOut = new HashSet<>();
    for (ColumnPredicate comparison : comparisons) {
      long column = columnId.applyAsLong(comparison);
      List<ColumnPredicate.Bounds> bounds =
          data.files().stream()
              .map(
                  file ->
                      stats.getOrDefault(
                          List.of(column, file.id()), ColumnPredicate.Bounds.UNKNOWN))
              .toList();
      comparison.ruledOut(bounds, duckDb).stream()
          .forEach(index -> ruledOut.add(data.files().get(index).id()));
    }
    return data.only(file -> !ruledOut.contains(file.id()));
  }
}
