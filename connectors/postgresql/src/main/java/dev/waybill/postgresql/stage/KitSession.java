package dev.waybill.postgresql.stage;

import dev.waybill.api.connector.RowReader;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.postgresql.connect.PgSession;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.SharedSession;
import java.util.List;

/** Runs the kit's statements on one of a load's sessions. */
public final class KitSession implements SqlSession {
  private interface Runner {
    <T> T call(String action, PgSession.Work<T> work);
  }

  private final Runner runner;
  private final String action;

  private KitSession(Runner runner, String action) {
    this.runner = runner;
    this.action = action;
  }

  /**
   * Within a session's transaction.
   *
   * @param action how a failure's message starts
   */
  public static SqlSession on(SharedSession session, String action) {
    return new KitSession(session::call, action);
  }

  /** As {@link LoadSessions#read} does. */
  public static SqlSession reading(LoadSessions sessions, String action) {
    return new KitSession(sessions::read, action);
  }

  @Override
  public long execute(String sql, String... texts) {
    return runner.call(
        action, session -> session.execute(SqlSession.inline(sql, Sql::literal, texts)));
  }

  @Override
  public boolean countsChanges() {
    return true;
  }

  @Override
  public <T> List<T> query(String sql, RowReader<T> reader, String... texts) {
    return runner.call(
        action, session -> session.query(SqlSession.inline(sql, Sql::literal, texts), reader));
  }

  /** The driver would hold a whole result. */
  @Override
  public long forEach(String sql, RowAction action) {
    execute("DECLARE waybill_each CURSOR FOR " + sql);
    long rows = 0;
    for (long fetched = 1; fetched > 0; rows += fetched) {
      fetched = SqlSession.super.forEach("FETCH 1000 FROM waybill_each", action);
    }
    execute("CLOSE waybill_each");
    return rows;
  }

  @Override
  public boolean insertIfNew(String sql, String... texts) {
    return execute(sql + " ON CONFLICT DO NOTHING", texts) > 0;
  }
}
