package dev.waybill.jdbc.write;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.connector.RowReader;
import dev.waybill.jdbc.session.JdbcDatabase;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.kit.sql.dialect.SqlSession;
import java.util.List;

/**
 * A session as the kit uses it.
 *
 * @param action starts the message of a failure
 */
record JdbcSqlSession(JdbcDatabase database, JdbcSession session, String action)
    implements SqlSession {
  @Override
  public long execute(String sql, String... texts) {
    return database.call(
        action, () -> texts.length == 0 ? session.execute(sql) : session.update(sql, texts));
  }

  @Override
  public <T> List<T> query(String sql, RowReader<T> reader, String... texts) {
    return database.call(action, () -> session.query(sql, reader, texts));
  }

  /** Not every database has LIMIT. */
  @Override
  public <T> List<T> first(int limit, String sql, RowReader<T> reader, String... texts) {
    return database.call(action, () -> session.first(limit, sql, reader, texts));
  }

  @Override
  public long count(String rows, String... texts) {
    return number(database.countOf(rows), texts);
  }

  @Override
  public boolean insertIfNew(String sql, String... texts) {
    try {
      return execute(sql, texts) != 0;
    } catch (LoadException e) {
      if (e.code() != ErrorCode.CONSTRAINT_VIOLATED) {
        throw e;
      }
      return false;
    }
  }
}
