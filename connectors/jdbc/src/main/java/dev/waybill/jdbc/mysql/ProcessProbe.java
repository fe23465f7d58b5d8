package dev.waybill.jdbc.mysql;

import dev.waybill.api.Texts;
import dev.waybill.api.net.Watch;
import dev.waybill.jdbc.session.JdbcSession;
import dev.waybill.jdbc.session.SessionProbe;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a session in the server's list of processes, where every user sees their own. */
final class ProcessProbe implements SessionProbe {
  private static final String SERVER = "concat_ws(':', @@hostname, @@port, @@server_id)";

  /** The states, in MariaDB and in MySQL, of a process that waits for its client. */
  private static final Set<String> ON_THE_NETWORK =
      Set.of("Reading from net", "Writing to net", "Receiving from client", "Sending to client");

  private static final Pattern NAMED_LOCK = Pattern.compile("GET_LOCK\\('([\\w-]+)'");

  private record Activity(String command, String state, String statement) {}

  private final long id;
  private final String server;

  /** A named lock that the session holds, since after a restart its id may be another client's. */
  private final String badge;

  private ProcessProbe(long id, String server, String badge) {
    this.id = id;
    this.server = server;
    this.badge = badge;
  }

  static ProcessProbe of(JdbcSession session) throws SQLException {
    String badge = "waybill_session_" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    return session
        .query(
            "SELECT CONNECTION_ID(), %s, GET_LOCK('%s', 0)".formatted(SERVER, badge),
            row -> new ProcessProbe(row.getLong(1), row.getString(2), badge))
        .get(0);
  }

  private boolean isAlive(JdbcSession other) throws SQLException {
    return other.number("SELECT IS_USED_LOCK(?)", badge) == id;
  }

  /** A load balancer may lead a second connection to another server. */
  private boolean isOnSameServer(JdbcSession other) throws SQLException {
    return other.text("SELECT " + SERVER).equals(server);
  }

  @Override
  public Watch.Finding examine(JdbcSession other) throws SQLException {
    if (!isOnSameServer(other)) {
      return new Watch.Finding("it has not answered yet", false);
    }
    List<Activity> found =
        other.query(
            "SELECT command, coalesce(state, ''), coalesce(info, '') FROM information_schema.processlist WHERE id = "
                + id,
            row -> new Activity(row.getString(1), row.getString(2), row.getString(3)));
    if (found.isEmpty() || !isAlive(other)) {
      return new Watch.Finding("the server no longer has the connection", true);
    }
    Activity activity = found.get(0);
    if (activity.command().equals("Sleep") || ON_THE_NETWORK.contains(activity.state())) {
      return new Watch.Finding("the server is waiting too, so the network has stalled", true);
    }
    long holder = lockHolder(other, activity);
    return new Watch.Finding(
        holder > 0
            ? "connection %s%s holds a lock".formatted(holder, userOf(other, holder))
            : "connection %s is in the state %s".formatted(id, Texts.quote(activity.state())),
        false);
  }

  /** 0 if there is none, or if the user lacks the privilege PROCESS to see it. */
  private long lockHolder(JdbcSession other, Activity activity) {
    Matcher named = NAMED_LOCK.matcher(activity.statement());
    try {
      if (named.find()) {
        return other.number("SELECT IS_USED_LOCK(?)", named.group(1));
      }
      return other.number(
          other.text("SELECT VERSION()").contains("MariaDB")
              ? """
                SELECT max(holder.trx_mysql_thread_id) FROM information_schema.innodb_lock_waits
                JOIN information_schema.innodb_trx waiter ON waiter.trx_id = requesting_trx_id
                JOIN information_schema.innodb_trx holder ON holder.trx_id = blocking_trx_id
                WHERE waiter.trx_mysql_thread_id = %s"""
                  .formatted(id)
              : "SELECT max(blocking_pid) FROM sys.innodb_lock_waits WHERE waiting_pid = " + id);
    } catch (SQLException e) {
      return 0;
    }
  }

  private static String userOf(JdbcSession other, long connection) throws SQLException {
    return other.text(
        "SELECT max(concat(' of ', user, '@', host)) FROM information_schema.processlist WHERE id = "
            + connection);
  }

  @Override
  public void end(JdbcSession other) throws SQLException {
    if (isAlive(other)) {
      other.execute("KILL " + id);
    }
  }
}
