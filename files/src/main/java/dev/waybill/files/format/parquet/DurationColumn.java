package dev.waybill.files.format.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.api.Texts;
import dev.waybill.api.type.Column;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * A column of whole numbers that stand for something else, such as durations, as only Arrow's entry
 * in the footer says. Waybill's reader heeds that entry and DuckDB's does not, so whoever hands
 * files to a database's own reader must refuse such a column.
 *
 * @param file as DuckDB names it
 */
public record DurationColumn(String file, String column) {
  private static final int LONGEST_SEARCHED = 1 << 20;

  /** Those in local files, or in {@link ParquetFile#localFooters}. */
  public static List<DurationColumn> find(List<Path> footers, DuckDb duckDb) {
    List<Path> suspects = footers.stream().filter(DurationColumn::mayHaveEntry).toList();
    return suspects.isEmpty()
        ? List.of()
        : find(
            DuckDbSql.fileList(suspects),
            file ->
                duckDb.describe(
                    "FROM read_parquet(%s, hive_partitioning = false)"
                        .formatted(DuckDbSql.fileLiteral(file))),
            duckDb);
  }

  /**
   * Those in files that a database reads for itself. Of files with the same entry, only one is
   * named.
   *
   * @param files the SQL of an argument of {@code read_parquet}
   * @param columnsOf gives a file's columns as the database reads them
   */
  public static List<DurationColumn> find(
      String files, Function<String, List<Column>> columnsOf, SqlConnection database) {
    record Entry(String file, ArrowSchema schema) {}
    List<DurationColumn> found = new ArrayList<>();
    for (Entry entry :
        database.query(
            "SELECT min(file_name), CAST(value AS VARCHAR) FROM parquet_kv_metadata(%s) WHERE key = %s GROUP BY value ORDER BY 1"
                .formatted(files, DuckDbSql.literal(ArrowSchema.KEY)),
            row ->
                new Entry(
                    row.getString(1), ArrowSchema.parse(row.getString(2), row.getString(1))))) {
      if (!entry.schema().equals(ArrowSchema.NONE)) {
        entry
            .schema()
            .countsAmong(columnsOf.apply(entry.file()))
            .forEach(column -> found.add(new DurationColumn(entry.file(), column.name())));
      }
    }
    return found;
  }

  /** A clause for a refusal. */
  public String misreadBy(String reader) {
    return "column %s has durations or the like, which %s takes for plain numbers"
        .formatted(Texts.quote(column), reader);
  }

  /** False if a Parquet file surely lacks Arrow's entry. Far quicker than parsing its footer. */
  private static boolean mayHaveEntry(Path file) {
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "r")) {
      long end = bytes.length() - Footer.TRAILER_BYTES;
      bytes.seek(end);
      int length = Integer.reverseBytes(bytes.readInt());
      if (length < 0 || length > Math.min(end, LONGEST_SEARCHED)) {
        return true;
      }
      byte[] footer = new byte[length];
      bytes.seek(end - length);
      bytes.readFully(footer);
      return new String(footer, ISO_8859_1).contains(ArrowSchema.KEY);
    } catch (IOException e) {
      // The footer's real reader says what is wrong.
      return true;
    }
  }
}
