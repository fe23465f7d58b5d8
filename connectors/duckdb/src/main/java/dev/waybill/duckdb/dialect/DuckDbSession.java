package dev.waybill.duckdb.dialect;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.connector.RowReader;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.sql.DuckDbSql;
import dev.waybill.sql.SqlConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs the kit's statements on a connection that speaks DuckDB's SQL.
 *
 * @param table is named when a constraint refuses a statement; null if the statements change no
 *     user's table
 */
public record DuckDbSession(SqlConnection connection, @Nullable TableName table)
    implements SqlSession {
  public DuckDbSession(SqlConnection connection) {
    this(connection, null);
  }

  @Override
  public long execute(String sql, String... texts) {
    try {
      return connection.execute(SqlSession.inline(sql, DuckDbSql::literal, texts));
    } catch (LoadException e) {
      if (table == null || e.code() != ErrorCode.CONSTRAINT_VIOLATED) {
        throw e;
      }
      throw new LoadException(
          e.code(),
          "table %s refuses the load: %s; mend the rows, or update those with known keys by --mode merge"
              .formatted(table, e.getMessage().replaceFirst("\\.$", "")),
          e);
    }
  }

  @Override
  public boolean countsChanges() {
    return connection.countsChanges();
  }

  @Override
  public <T> List<T> query(String sql, RowReader<T> reader, String... texts) {
    return connection.query(SqlSession.inline(sql, DuckDbSql::literal, texts), reader);
  }
}
