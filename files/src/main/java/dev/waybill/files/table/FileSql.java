package dev.waybill.files.table;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fragments of the queries that read a table's files. */
public final class FileSql {
  private FileSql() {}

  /**
   * Files of one layout as the table "stored". The columns are numbered, so that none hides
   * DuckDB's {@code file_index}.
   */
  public static String parquet(List<Path> files, List<StoredField> layout) {
    return "read_parquet(%s, hive_partitioning = false) AS stored(%s)"
        .formatted(
            DuckDbSql.fileList(files),
            IntStream.range(0, layout.size()).mapToObj(i -> "c" + i).collect(joining(", ")));
  }

  /** A column of "stored". */
  public static String column(int index) {
    return "stored.c" + index;
  }

  /** For a row of {@link #parquet}, the one of these SQL values that belongs to its file. */
  public static String perFile(Stream<?> values, DataType type) {
    List<String> all = values.map(String::valueOf).toList();
    String name = DuckDbSql.type(type);
    return all.stream().allMatch(all.get(0)::equals)
        ? "CAST(%s AS %s)".formatted(all.get(0), name)
        : "CAST([%s] AS %s[])[CAST(stored.file_index AS BIGINT) + 1]"
            .formatted(String.join(", ", all), name);
  }

  /**
   * A query whose joins remove deleted rows, so wrapped that an outer guard or cast meets only the
   * rows that are left. DuckDB would apply it before the joins; an OFFSET stops that too, but makes
   * the scan serial.
   */
  public static String afterDeletes(String query) {
    return "SELECT * EXCLUDE (_waybill_fence) FROM (SELECT *, random() AS _waybill_fence FROM (%s)) WHERE _waybill_fence >= 0"
        .formatted(query);
  }

  /** As a balanced tree, since DuckDB limits how deeply a query nests. */
  public static String union(List<String> branches) {
    int half = branches.size() / 2;
    return half == 0
        ? branches.get(0)
        : "(%s) UNION ALL (%s)"
            .formatted(
                union(branches.subList(0, half)), union(branches.subList(half, branches.size())));
  }
}
