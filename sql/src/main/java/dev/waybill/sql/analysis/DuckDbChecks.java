package dev.waybill.sql.analysis;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.Texts;
import dev.waybill.api.target.StagedTable;
import dev.waybill.api.type.DataType;
import dev.waybill.sql.DuckDb;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;

/** Evaluates {@code --check} on rows that DuckDB can read. */
public final class DuckDbChecks {
  private DuckDbChecks() {}

  /** See {@link StagedTable#holds}. */
  public static boolean holds(SqlConnection connection, String rows, String condition) {
    String results = "SELECT %s AS passed FROM %s".formatted(DuckDbSql.enclose(condition), rows);
    try {
      if (!connection.describe(results).get(0).type().equals(DataType.BOOLEAN)) {
        throw new LoadException(
            ErrorCode.INVALID_SQL, "it is not a condition; write one such as count(*) > 0");
      }
      String failures =
          "SELECT sum(failed) FROM (SELECT CASE WHEN %s THEN 0 ELSE 1 END AS failed FROM %s)"
              .formatted(DuckDbSql.enclose(condition), rows);
      if (connection instanceof DuckDb embedded) {
        WideComparisons.avoidIn(failures, embedded);
      }
      return connection.queryLong(failures) == 0;
    } catch (LoadException e) {
      throw new LoadException(
          e.code(), "--check %s: %s".formatted(Texts.quote(condition), e.getMessage()), e);
    }
  }
}
