package dev.waybill.files.format.parquet;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.options.FileOptions;
import dev.waybill.api.source.ReadRequest;
import dev.waybill.api.source.Scan;
import dev.waybill.api.type.CommonType;
import dev.waybill.api.type.DataType;
import dev.waybill.files.format.FileFormat;
import dev.waybill.files.format.InputFile;
import dev.waybill.files.format.union.FileGroup;
import dev.waybill.files.format.union.UnionScan;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Parquet files. DuckDB reads together only those that have the very same schema, since it would
 * cast the others to the types of the first.
 */
public final class ParquetFormat implements FileFormat {
  private static final String FOOTERS =
      """
      SELECT file_name, layout, num_rows, arrow
      FROM (%3$s)
      JOIN parquet_file_metadata(%1$s) USING (file_name)
      LEFT JOIN (
        SELECT file_name, any_value(CAST(value AS VARCHAR)) AS arrow FROM parquet_kv_metadata(%1$s)
        WHERE key = %2$s GROUP BY file_name) USING (file_name)
      """;

  /** Matches the word as a type. A member of that name is followed by its own type. */
  private static final Pattern NULL_TYPE = Pattern.compile("\"NULL\"(?=$|[\\[,)])");

  /** What files must share to be read as one. */
  private record Layout(String stored, ArrowSchema arrow) {}

  private record Summary(Layout layout, long rows) {}

  private final DuckDb duckDb;

  public ParquetFormat(DuckDb duckDb) {
    this.duckDb = duckDb;
  }

  @Override
  public Scan plan(
      List<InputFile> files, FileOptions options, ReadRequest request, LoadContext context) {
    // The first attempt fails at bad text. The second reads text as bytes, to set those rows aside.
    boolean textAsBytes =
        context.keepsRawText() && request.evidence() == ReadRequest.Evidence.EVERYTHING;
    Scan inSplits =
        textAsBytes
                || ColumnBands.areNeeded(context)
                || files.stream().anyMatch(file -> file.ranges() != null)
            ? new RowGroupPlanner(ParquetPlanning.of(files, request, textAsBytes, duckDb))
                .plan(files)
            : null;
    if (inSplits != null) {
      return inSplits;
    }
    ParquetFiles all = ParquetFiles.of(files);
    Map<Path, Summary> footers = readFooters(all);
    Map<Layout, List<Integer>> alike = new LinkedHashMap<>();
    Map<Layout, Long> rows = new HashMap<>();
    for (int index : all.indexes()) {
      Summary footer = requireNonNull(footers.get(files.get(index).local().toAbsolutePath()));
      alike.computeIfAbsent(footer.layout(), layout -> new ArrayList<>()).add(index);
      rows.merge(footer.layout(), footer.rows(), Long::sum);
    }

    ParquetPlanning planning = ParquetPlanning.of(files, request, false, duckDb);
    List<FileGroup> groups = new ArrayList<>();
    alike.forEach(
        (layout, indexes) ->
            groups.add(
                new ParquetScan(
                        all.only(indexes),
                        rows.getOrDefault(layout, 0L),
                        layout.arrow(),
                        planning,
                        null)
                    .fileGroup()));
    return UnionScan.of(groups, request);
  }

  /** Refuses the first of some local files that cannot be read, if that may explain a failure. */
  public static void diagnose(List<InputFile> files, LoadException failure, DuckDb duckDb) {
    ParquetFiles.of(files)
        .diagnose(failure, duckDb, file -> BadText.locate(file, ReadRequest.DEFAULT, duckDb));
  }

  /** Reads the type that DuckDB reports for a file's column, which may be that of NULL alone. */
  static DataType type(String column, String typeName) {
    return DuckDb.parseType(
        column, NULL_TYPE.matcher(typeName).replaceAll(CommonType.ONLY_NULL.toString()));
  }

  private Map<Path, Summary> readFooters(ParquetFiles files) {
    Map<Path, InputFile> byPath = new HashMap<>();
    files.all().forEach(file -> byPath.put(file.local().toAbsolutePath(), file));
    Map<Path, Summary> footers = new HashMap<>();
    try {
      duckDb.forEach(
          footers(files),
          row -> {
            Path path = Path.of(row.getString(1));
            InputFile file = requireNonNull(byPath.get(path));
            ArrowSchema arrow = ArrowSchema.parse(row.getString(4), file.name());
            // Some writers count the rows only in each row group.
            long rows =
                row.getLong(3) != 0
                    ? row.getLong(3)
                    : ParquetFile.of(file, duckDb.context()).rows();
            footers.put(path, new Summary(new Layout(row.getString(2), arrow), rows));
          });
      return footers;
    } catch (LoadException e) {
      files.blame(e, duckDb, file -> "SELECT count(*) FROM (" + footers(file) + ")", file -> {});
      throw e;
    }
  }

  private static String footers(ParquetFiles files) {
    return FOOTERS.formatted(
        files.list(),
        DuckDbSql.literal(ArrowSchema.KEY),
        ParquetColumn.layouts(files.list(), "NULL"));
  }
}
