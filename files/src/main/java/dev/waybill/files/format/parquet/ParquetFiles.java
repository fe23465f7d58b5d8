package dev.waybill.files.format.parquet;

import static java.util.stream.Collectors.joining;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.source.Origins;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.LocalCopy;
import dev.waybill.sql.CauseWithheldException;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Some of a table's files, as SQL names them.
 *
 * @param indexes positions in {@code all}
 * @param inBands whether they are read in {@link ColumnBands}
 */
record ParquetFiles(List<InputFile> all, List<Integer> indexes, boolean inBands) {
  private static final Set<ErrorCode> MAY_BE_DAMAGE =
      Set.of(
          ErrorCode.MALFORMED_INPUT,
          ErrorCode.SOURCE_FAILED,
          ErrorCode.INVALID_SQL,
          ErrorCode.INTERNAL);

  static ParquetFiles of(List<InputFile> all) {
    return new ParquetFiles(all, IntStream.range(0, all.size()).boxed().toList(), false);
  }

  InputFile first() {
    return all.get(indexes.get(0));
  }

  ParquetFiles only(List<Integer> chosen) {
    return new ParquetFiles(all, chosen, inBands);
  }

  /** The files as DuckDB reads them. */
  List<LocalCopy> copies() {
    return indexes.stream().map(all::get).map(LocalCopy::of).toList();
  }

  long storedBytes() {
    return indexes.stream().mapToLong(index -> all.get(index).size()).sum();
  }

  String list() {
    return DuckDbSql.fileList(indexes.stream().map(index -> all.get(index).local()).toList());
  }

  /**
   * The files as a table whose columns are c0, c1 and so on. So none hides DuckDB's own {@code
   * file_index} and {@code file_row_number}.
   */
  String table(int columns, boolean int96AsStruct) {
    String table =
        "read_parquet(%s, hive_partitioning = false%s) AS file(%s)"
            .formatted(
                list(),
                int96AsStruct ? ", int96_as = 'struct'" : "",
                IntStream.range(0, columns).mapToObj(i -> "c" + i).collect(joining(", ")));
    return inBands ? ColumnBands.of(table, columns) : table;
  }

  /** The origin of a row of {@link #table}. */
  String origin() {
    String position = "CAST(file_index AS BIGINT)";
    String file = indexes.size() == all.size() ? position : indexes + "[" + position + " + 1]";
    return "(CAST(%s AS BIGINT) << %s) + file_row_number + 1".formatted(file, Origins.NUMBER_BITS);
  }

  /**
   * Refuses the first file whose values cannot be read, if that may explain a failure.
   *
   * @param badText hears of a file with {@link BadText}, and may refuse it more exactly
   */
  void diagnose(LoadException failure, DuckDb duckDb, Consumer<InputFile> badText) {
    try (DuckDb own = duckDb.duplicate()) {
      blame(
          failure,
          own,
          file ->
              "SELECT max(hash(COLUMNS(*)) & 1) FROM read_parquet(%s, hive_partitioning = false)"
                  .formatted(file.list()),
          badText);
    }
  }

  /**
   * Refuses the first file on which a query fails. DuckDB's own messages often name none.
   *
   * @param failure of a query on all the files; nothing is tried if it has another cause
   */
  void blame(
      LoadException failure,
      DuckDb duckDb,
      Function<ParquetFiles, String> query,
      Consumer<InputFile> badText) {
    if (failure.getCause() == null || !MAY_BE_DAMAGE.contains(failure.code())) {
      return;
    }
    LoadException unlocated = null;
    for (int index : indexes) {
      InputFile file = all.get(index);
      String sql = query.apply(only(List.of(index)));
      try {
        duckDb.queryLong(sql);
      } catch (LoadException e) {
        if (e.code() == ErrorCode.OUT_OF_MEMORY
            && failure.getCause() instanceof CauseWithheldException) {
          throw e;
        }
        if (!MAY_BE_DAMAGE.contains(e.code())) {
          return;
        }
        LoadException refusal = Unreadable.explain(file.name(), file.local(), e);
        if (!BadText.explains(e)) {
          throw refusal;
        }
        // It may be in a column that the load does not read, so the search goes on.
        badText.accept(file);
        unlocated = unlocated == null ? refusal : unlocated;
      }
    }
    if (unlocated != null) {
      throw unlocated;
    }
  }
}
