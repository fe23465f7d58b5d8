package dev.waybill.postgresql.connect;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Field;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.Tuple;

/**
 * The server's replies to statements that were sent in one round trip. JDBC would tell their
 * columns only in part, and not which statement has failed.
 */
public final class Replies {
  private final List<List<Field>> columns = new ArrayList<>();

  /** How many statements have succeeded. After a failure, the next one is at fault. */
  public int count() {
    return columns.size();
  }

  /** The columns of a statement's result, as the server describes them. */
  public List<Field> columns(int statement) {
    return columns.get(statement);
  }

  void collect(QueryExecutor executor, String statements) throws SQLException {
    executor.execute(
        executor.createSimpleQuery(statements),
        null,
        new ResultHandlerBase() {
          @Override
          public void handleResultRows(
              Query from, Field[] fields, List<Tuple> rows, @Nullable ResultCursor cursor) {
            columns.add(List.of(fields));
          }

          @Override
          public void handleCommandStatus(String status, long updateCount, long insertOid) {
            columns.add(List.of());
          }

          @Override
          public void handleWarning(SQLWarning ignored) {}
        },
        0,
        0,
        QueryExecutor.QUERY_ONESHOT | QueryExecutor.QUERY_SUPPRESS_BEGIN);
  }
}
