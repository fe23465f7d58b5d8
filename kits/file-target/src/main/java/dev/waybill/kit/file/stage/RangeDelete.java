package dev.waybill.kit.file.stage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;

import dev.waybill.api.concurrent.Closer;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.target.Write;
import dev.waybill.files.table.LocatedRows;
import dev.waybill.kit.file.table.TableUpdate;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.analysis.ColumnPredicates;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Deletes the stored rows of a {@link Write.ReplaceRange} or {@link Write.ReplaceFiles}. A file
 * that lies within the range goes whole, and one that lies outside it is not touched.
 */
final class RangeDelete {
  private static final String MATCHED = "temp.main.waybill_in_range";

  private RangeDelete() {}

  /** The condition that the rows which go meet; null for another kind of write. */
  static @Nullable String conditionOf(Write write) {
    return write.replacedRows(DuckDbSql::identifier, DuckDbSql::literal);
  }

  /** Returns how many rows went. */
  static long run(String condition, TableUpdate update, DuckDb connection) {
    ReadRequest range = ReadRequest.DEFAULT.withWhere(condition);
    RowChanges changes =
        new RowChanges(
            update,
            ColumnPredicates.of(range, null, update.layout().columns(), connection),
            connection);
    record Share(int file, long inRange, long rows) {}
    List<Share> shares;
    try (Closer closer = new Closer()) {
      shares =
          connection.query(
              "SELECT %s, count(*) FILTER (WHERE %s) AS in_range, count(*) FROM (%s) GROUP BY 1 HAVING in_range > 0"
                  .formatted(LocatedRows.FILE, condition, changes.open(closer)),
              row -> new Share(row.getInt(1), row.getLong(2), row.getLong(3)));
    }
    Map<Boolean, List<Integer>> byWhole =
        shares.stream()
            .collect(
                partitioningBy(
                    share -> share.inRange() == share.rows() && share.file() < changes.files(),
                    mapping(Share::file, toList())));
    changes.deleteFiles(requireNonNull(byWhole.get(true)));
    List<Integer> partly = requireNonNull(byWhole.get(false));
    if (!partly.isEmpty()) {
      try (Closer closer = new Closer()) {
        connection.execute(
            "CREATE TEMP TABLE %s AS SELECT %s, %s FROM (%s) WHERE %5$s AND %2$s IN %6$s"
                .formatted(
                    MATCHED,
                    LocatedRows.FILE,
                    LocatedRows.POSITION,
                    changes.open(closer),
                    condition,
                    partly));
      }
      changes.delete(MATCHED + " AS stored");
    }
    changes.apply();
    return shares.stream().mapToLong(Share::inRange).sum();
  }
}
