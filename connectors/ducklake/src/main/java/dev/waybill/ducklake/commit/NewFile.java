package dev.waybill.ducklake.commit;

import dev.waybill.ducklake.metadata.NameMapping;
import dev.waybill.files.write.ColumnStats;
import java.util.List;
import java.util.Map;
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
    List<NameMapping> mapping) {}
