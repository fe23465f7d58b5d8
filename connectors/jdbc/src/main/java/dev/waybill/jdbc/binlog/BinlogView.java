package dev.waybill.jdbc.binlog;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.TableName;
import dev.waybill.jdbc.mysql.MySql;
import dev.waybill.jdbc.mysql.MySqlSource;
import dev.waybill.jdbc.session.JdbcSession;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds where in the log a source's view stands. */
final class BinlogView implements MySqlSource.Observer {
  /**
   * What was found.
   *
   * @param first where a first run may start: the view has all before it
   * @param end the view has nothing after it
   * @param seen see {@link BinlogWalk}
   * @param clockLead how far the server's clock is ahead of this machine's
   */
  record Found(
      BinlogServer server,
      Map<TableName, BinlogTable> tables,
      Coordinates first,
      BinlogServer.End end,
      @Nullable String seen,
      Duration clockLead,
      BinlogConnection connection) {}

  private final MySql database;
  private @Nullable BinlogServer server;
  private Map<TableName, BinlogTable> tables = Map.of();
  private @Nullable Coordinates first;
  private @Nullable String seen;
  private @Nullable Found found;

  BinlogView(MySql database) {
    this.database = database;
  }

  /**
   * MySQL logs a transaction before others can see it, and tells a view's place only under a lock
   * that stops all writers. But it counts a transaction as executed only once it can be seen, and
   * starts a new file only when all of the last one can.
   */
  @Override
  public void beforeView(JdbcSession session, List<TableName> names) throws SQLException {
    server = BinlogServer.of(database, session);
    server.requireReady(session);
    tables = BinlogTable.withParents(database, session, names);
    if (!server.isMariaDb()) {
      first = new Coordinates(server.end(session).at().file(), Coordinates.FIRST_OFFSET);
      seen = session.text("SELECT @@global.gtid_executed");
    }
  }

  @Override
  public void afterView(JdbcSession session) throws SQLException {
    BinlogServer.End end = requireNonNull(server).end(session);
    if (server.isMariaDb()) {
      Map<String, String> view =
          BinlogServer.values(session, "SHOW SESSION STATUS LIKE 'binlog_snapshot_%'");
      first =
          new Coordinates(
              requireNonNull(view.get("binlog_snapshot_file")),
              Long.parseLong(requireNonNull(view.get("binlog_snapshot_position"))));
      end = new BinlogServer.End(first, end.only(), end.ignored());
    }
    Duration clockLead = Duration.between(Instant.now(), new MySqlSource(database).clock(session));
    found =
        new Found(
            server,
            tables,
            requireNonNull(first),
            end,
            seen,
            clockLead,
            new BinlogConnection(session, database.context()));
  }

  Found found() {
    return requireNonNull(found);
  }
}
