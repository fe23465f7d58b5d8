package dev.waybill.files.query;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Refuses SQL that reads text files through a stored view or macro. There Waybill cannot put its
 * own readers, and DuckDB's round values and drop rows without a word. Parquet files are {@link
 * StoredParquet checked} instead.
 */
public final class StoredReaders {
  private static final Pattern GUESSING_SCAN =
      Pattern.compile("\"name\":\\s*\"READ_(CSV|JSON|NDJSON)(_AUTO)?\"");
  private static final Pattern PARQUET_SCAN =
      Pattern.compile("\"name\":\\s*\"(READ_PARQUET|PARQUET_SCAN)");

  private StoredReaders() {}

  /**
   * Refuses a query that would run one of those readers.
   *
   * @param subject what the message calls the query
   * @param connection one for planning only, as its settings are changed
   */
  public static void refuseIn(String query, String subject, DuckDb connection) {
    // Also the plan before the optimizer, which drops what is joined to a stand-in without rows.
    connection.execute("SET SESSION explain_output = 'all'");
    List<String> plans = plans(query, connection);
    if (plans.stream().anyMatch(plan -> GUESSING_SCAN.matcher(plan).find())) {
      throw new LoadException(
          ErrorCode.INVALID_SQL,
          subject
              + " reads CSV or JSON files through SQL that is stored in the database, where DuckDB may round values or drop rows; name the files in the query itself, or leave the view out with --exclude");
    }
    if (plans.stream().anyMatch(plan -> PARQUET_SCAN.matcher(plan).find())) {
      StoredParquet.check(query, subject, connection);
    }
  }

  private static List<String> plans(String query, DuckDb connection) {
    try {
      return connection.query(
          "EXPLAIN (FORMAT json) FROM " + DuckDbSql.enclose(query), row -> row.getString(2));
    } catch (LoadException e) {
      // A broken view is reported when it is read. A PIVOT of a stand-in lacks its columns.
      connection.context().cancellation().throwIfCancelled();
      return List.of();
    }
  }
}
