package dev.waybill.postgresql.target;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadException;
import dev.waybill.api.TableName;
import dev.waybill.api.Texts;
import dev.waybill.kit.sql.dialect.SqlSession;
import dev.waybill.kit.sql.dialect.SqlTable;
import dev.waybill.postgresql.connect.ServerErrors;
import dev.waybill.postgresql.connect.Sql;
import dev.waybill.postgresql.copy.CopyDestination;
import dev.waybill.postgresql.stage.KitSession;
import dev.waybill.postgresql.stage.LoadSessions;
import dev.waybill.postgresql.stage.StageRegistry;
import java.sql.SQLException;

/** What new and existing tables have in common within a transaction. */
abstract class PostgresTable implements SqlTable {
  final LoadSessions sessions;
  final StageRegistry stages;
  final TableName shown;
  private final String name;

  /**
   * @param shown the table as the user has named it
   * @param name the same for SQL
   */
  PostgresTable(LoadSessions sessions, StageRegistry stages, TableName shown, String name) {
    this.sessions = sessions;
    this.stages = stages;
    this.shown = shown;
    this.name = name;
  }

  final String action() {
    return CopyDestination.cannotLoad(shown);
  }

  @Override
  public final SqlSession session() {
    return KitSession.on(sessions.main(), action());
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String quote(String column) {
    return Sql.name(column);
  }

  @Override
  public final String literal(String text) {
    return Sql.literal(text);
  }

  @Override
  public final boolean holds(String rows, String condition) {
    // The line break ends a comment that the condition may close with.
    String holds =
        "NOT EXISTS (SELECT FROM (SELECT (%s\n) AS ok FROM %s AS %s) AS results WHERE ok IS NOT TRUE)"
            .formatted(condition, rows, Sql.name(shown.name()));
    return sessions
        .main()
        .call(
            action(),
            session -> {
              try {
                return session.isTrue(holds);
              } catch (SQLException e) {
                if (!ServerErrors.is(e, "42", "22", "21", "0A")) {
                  throw e;
                }
                throw new LoadException(
                    ServerErrors.is(e, "22", "21") ? ErrorCode.CHECK_FAILED : ErrorCode.INVALID_SQL,
                    "cannot evaluate the check %s: %s; write it in PostgreSQL's SQL, over the loaded columns"
                        .formatted(Texts.quote(condition), ServerErrors.text(e)),
                    e);
              }
            });
  }
}
