package dev.waybill.postgresql;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LoadContext;
import dev.waybill.api.LoadException;
import dev.waybill.api.Location;
import dev.waybill.api.Texts;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/**
 * One transaction of a connector that keeps its catalog in PostgreSQL. It is as safe as a load's
 * own behind a pooler, under the server's timeouts and when the connection stalls.
 */
public final class CatalogConnection implements AutoCloseable {
  private final Session session;

  /**
   * Connects as a load would, and begins the transaction.
   *
   * @param begin {@code BEGIN}, and any {@code SET LOCAL}, each with its semicolon
   */
  public CatalogConnection(Location server, LoadContext context, String begin) {
    session =
        Session.open(ConnectionSettings.of(server, System.getenv()), context, begin, Duration.ZERO);
  }

  /** For the statements, and the {@code COMMIT}. */
  public Connection jdbc() {
    return session.connection();
  }

  /** Refuses to go on if a table is missing, and creating it would halt logical replication. */
  public void requireHarmlessToCreate(String table) throws SQLException {
    if (session.isTrue("to_regclass(%s) IS NOT NULL".formatted(Sql.literal(Sql.name(table))))) {
      return;
    }
    String schema = session.texts("SELECT coalesce(current_schema(), '')").get(0);
    String publication = new Publications(session).ofNewTablesIn(schema);
    if (publication != null) {
      throw new LoadException(
          ErrorCode.INVALID_OPTION,
          "publication %s would carry the catalog's tables to subscribers that lack them, which halts them; keep the catalog in a database that is not published"
              .formatted(Texts.quote(publication)));
    }
  }

  @Override
  public void close() {
    session.close();
  }
}
