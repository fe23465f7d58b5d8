package dev.waybill.ducklake.commit;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.type.DataType;
import dev.waybill.ducklake.catalog.CatalogBatch;
import dev.waybill.ducklake.catalog.CatalogTransaction;
import dev.waybill.ducklake.metadata.LakeField;
import dev.waybill.ducklake.metadata.LakeTable;
import dev.waybill.files.write.Bounds;
import dev.waybill.files.write.ColumnStats;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a table's statistics, which the extension's optimizer trusts. They only ever grow, and a
 * column whose bounds are unknown has no row: one of NULLs would be taken for "no values yet".
 */
final class TableStats {
  private TableStats() {}

  /** Accounts for a change's new files, and returns the first of their row ids. */
  static long update(
      long id, LakeTableChange change, CatalogTransaction catalog, CatalogBatch rows) {
    LakeTable before = change.before();
    if (before != null && before.id() == id) {
      dropStale(id, before, change.table(), rows);
    }
    List<NewFile> files =
        change.inlinedInsert == null ? change.added : change.inlinedInsert.files();
    if (files.isEmpty() || change.kind() != LakeTableChange.Kind.WRITE) {
      return 0;
    }
    long count = files.stream().mapToLong(NewFile::rows).sum();
    long bytes = change.added.stream().mapToLong(NewFile::bytes).sum();
    List<Long> nextRowId =
        catalog.query(
            row -> row.getLong(1),
            "SELECT next_row_id FROM ducklake_table_stats WHERE table_id = ?",
            id);
    boolean first = nextRowId.isEmpty();
    Map<Long, ColumnStats> old = first ? Map.of() : read(id, change, catalog);
    if (first) {
      rows.insert("table_stats", id, count, count, bytes);
    } else {
      rows.execute(
          "UPDATE ducklake_table_stats SET record_count = record_count + ?, next_row_id = next_row_id + ?, file_size_bytes = file_size_bytes + ? WHERE table_id = ?",
          count,
          count,
          bytes,
          id);
      rows.execute("DELETE FROM ducklake_table_column_stats WHERE table_id = ?", id);
    }
    for (LakeField leaf : change.table().leaves()) {
      DataType type = leaf.type();
      ColumnStats all =
          Stream.concat(
                  first
                      ? Stream.empty()
                      : Stream.of(old.getOrDefault(leaf.id(), ColumnStats.UNKNOWN)),
                  files.stream()
                      .map(file -> file.stats().getOrDefault(leaf.id(), ColumnStats.UNKNOWN)))
              .reduce((left, right) -> left.plus(right, type))
              .orElseThrow();
      if (all.isComplete() && all.nulls() != null) {
        rows.insert(
            "table_column_stats",
            id,
            leaf.id(),
            all.nulls() > 0,
            all.hasNan(),
            all.min(),
            all.max(),
            null);
      }
    }
    return first ? 0 : nextRowId.get(0);
  }

  /** Only an integer's bounds hold for its wider type: a FLOAT's text is another DOUBLE. */
  private static List<Long> stale(LakeTable before, LakeTable table) {
    return before.leaves().stream()
        .filter(
            was ->
                table.leaves().stream()
                    .anyMatch(
                        now ->
                            now.id() == was.id()
                                && !now.type().equals(was.type())
                                && !(was.type().kind().isInteger()
                                    && now.type().kind().isNumber())))
        .map(LakeField::id)
        .toList();
  }

  private static void dropStale(long id, LakeTable before, LakeTable table, CatalogBatch rows) {
    for (long column : stale(before, table)) {
      rows.execute(
          "DELETE FROM ducklake_table_column_stats WHERE table_id = ? AND column_id = ?",
          id,
          column);
      rows.execute(
          "UPDATE ducklake_file_column_stats SET min_value = NULL, max_value = NULL WHERE table_id = ? AND column_id = ?",
          id,
          column);
    }
  }

  /** The counts in these say only whether there are any. */
  private static Map<Long, ColumnStats> read(
      long id, LakeTableChange change, CatalogTransaction catalog) {
    Map<Long, DataType> types =
        change.table().leaves().stream().collect(Collectors.toMap(LakeField::id, LakeField::type));
    Map<Long, ColumnStats> stats = new HashMap<>();
    Set<Long> unbounded = new HashSet<>();
    catalog.forEach(
        row -> {
          DataType type = types.get(row.getLong(1));
          Boolean hasNull = CatalogTransaction.optionalFlag(row, 2);
          if (type != null && hasNull != null && row.getString(6) == null) {
            boolean bounded = row.getString(4) != null || row.getString(5) != null;
            if (!bounded) {
              unbounded.add(row.getLong(1));
            }
            stats.put(
                row.getLong(1),
                new ColumnStats(
                    null,
                    bounded ? 1L : 0L,
                    hasNull ? 1L : 0L,
                    Bounds.usable(row.getString(4), type),
                    Bounds.usable(row.getString(5), type),
                    CatalogTransaction.optionalFlag(row, 3)));
          }
        },
        "SELECT column_id, contains_null, contains_nan, min_value, max_value, extra_stats FROM ducklake_table_column_stats WHERE table_id = ?",
        id);
    if (!unbounded.isEmpty()) {
      // Other writers leave a row without bounds also where there are values.
      withoutValues(id, unbounded, catalog).forEach(unbounded::remove);
      stats.keySet().removeAll(unbounded);
    }
    stale(requireNonNull(change.before()), change.table()).forEach(stats::remove);
    return stats;
  }

  /** Those of some columns that are known to be NULL in all rows. Inlined rows have no counts. */
  private static List<Long> withoutValues(long id, Set<Long> columns, CatalogTransaction catalog) {
    return catalog.number(
                "SELECT count(*) FROM ducklake_inlined_data_tables WHERE table_id = ?", id)
            == 0
        ? catalog.query(
            row -> row.getLong(1),
            "SELECT column_id FROM ducklake_file_column_stats WHERE table_id = ? AND column_id IN (?) AND value_count = 0 GROUP BY column_id HAVING count(*) = (SELECT count(*) FROM ducklake_data_file WHERE table_id = ?)",
            id,
            columns,
            id)
        : List.of();
  }
}
