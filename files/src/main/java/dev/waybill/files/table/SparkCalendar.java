package dev.waybill.files.table;

import static dev.waybill.sql.DuckDbSql.literal;

import dev.waybill.api.Texts;
import dev.waybill.api.type.TypeKind;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How a file counts days before October 1582. Spark 2, and later releases in their legacy mode,
 * store them by the Julian calendar, and say so in the footer.
 *
 * @param julianDates for dates, and for instants stored as INT64
 * @param julianInt96 for instants stored as INT96
 * @param inUtc whether the writer's zone is known to be UTC. In any other, it also shifted instants
 *     before 1900 by rules that only it knows
 */
record SparkCalendar(boolean julianDates, boolean julianInt96, boolean inUtc) {
  static final SparkCalendar GREGORIAN = new SparkCalendar(false, false, false);

  private static final String JULIAN_FILES =
      """
      FROM (
        SELECT file_name,
          bool_or(key = 'org.apache.spark.legacyDateTime' OR key = 'org.apache.spark.version' AND value < '3.0') AS dates,
          bool_or(key = 'org.apache.spark.legacyINT96' OR key = 'org.apache.spark.version' AND value < '3.1') AS int96,
          bool_or(key = 'org.apache.spark.timeZone' AND value IN ('UTC', 'Etc/UTC', 'GMT', 'Z'))
        FROM parquet_kv_metadata(%s) GROUP BY file_name)
      WHERE dates OR int96
      """;

  /** The days by which a Julian date is ahead. The quotient is its year, from March of 4801 BC. */
  private static final String SHIFT =
      "CAST(%1$s // 100 - %1$s // 400 - 38 AS INTEGER)"
          .formatted("((4 * (%1$s - DATE '1970-01-01') + 9890683) // 1461)");

  /** Each file's. */
  static List<SparkCalendar> read(List<Path> files, DuckDb duckDb) {
    Map<Path, SparkCalendar> julian = new HashMap<>();
    if (!files.isEmpty()) {
      duckDb.forEach(
          JULIAN_FILES.formatted(DuckDbSql.fileList(files)),
          row ->
              julian.put(
                  Path.of(row.getString(1)),
                  new SparkCalendar(row.getBoolean(2), row.getBoolean(3), row.getBoolean(4))));
    }
    return files.stream().map(file -> julian.getOrDefault(file, GREGORIAN)).toList();
  }

  /** Whether values that are stored as one kind and read as another may have to be shifted. */
  boolean shifts(TypeKind stored, TypeKind read) {
    return (stored == TypeKind.DATE || stored == TypeKind.TIMESTAMPTZ)
        ? julianDates
        : (julianInt96 && stored == TypeKind.TIMESTAMP && read == TypeKind.TIMESTAMPTZ);
  }

  /** SQL for a date or an instant as Spark shows it. */
  String shifted(String value, TypeKind kind, String column) {
    if (kind == TypeKind.DATE) {
      return "CASE WHEN %1$s < DATE '1582-10-15' THEN %1$s - %2$s ELSE %1$s END"
          .formatted(value, SHIFT.formatted(value));
    }
    if (!inUtc) {
      return "CASE WHEN epoch_us(%1$s) < epoch_us(TIMESTAMP '1900-01-01') THEN error(%2$s) ELSE %1$s END"
          .formatted(
              value,
              literal(
                  "column %s has a time before 1900 that Spark stored by its legacy calendar, in a zone that is not known to be UTC; rewrite the table with the rebase mode CORRECTED"
                      .formatted(Texts.quote(column))));
    }
    return "CASE WHEN epoch_us(%1$s) < epoch_us(TIMESTAMP '1582-10-15') THEN %1$s - to_hours(24 * %2$s) ELSE %1$s END"
        .formatted(
            value, SHIFT.formatted("CAST(make_timestamp(epoch_us(%s)) AS DATE)".formatted(value)));
  }
}
