package dev.waybill.ducklake.commit;

import static java.util.Objects.requireNonNull;

import dev.waybill.ducklake.metadata.NameMapping;
import dev.waybill.ducklake.metadata.SystemFields;
import dev.waybill.files.table.TableField;
import dev.waybill.files.write.ColumnStats;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file that a commit adds to a table: of rows, or of the positions of deleted ones.
 *
 * @param path where it is once it is published
 * @param stats by column id
 * @param partition its values of the table's partition keys; none if it does not follow them
 * @param mapping how its columns are found, if not by their ids
 */
public record NewFile(
    String path,
    long rows,
    long bytes,
    long footerBytes,
    Map<Long, ColumnStats> stats,
    List<@Nullable String> partition,
    List<NameMapping> mapping) {
  /** Whether it stores the ids that its rows had before. */
  boolean hasRowIds() {
    return stats.containsKey(TableField.ROW_ID.id());
  }

  /** The least of the snapshots that its rows name; null if they name none. */
  public @Nullable Long firstSnapshot() {
    return snapshot(ColumnStats::min);
  }

  @Nullable Long lastSnapshot() {
    return snapshot(ColumnStats::max);
  }

  private @Nullable Long snapshot(Function<ColumnStats, @Nullable String> bound) {
    ColumnStats stated = stats.get(SystemFields.ADDED.id());
    return stated == null ? null : Long.valueOf(requireNonNull(bound.apply(stated)));
  }
}
